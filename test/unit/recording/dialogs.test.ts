import { expect, it } from 'vitest';
import { Dialogs } from '../../../src/capture/page/dialogs.js';

it('waits for the answer that a tool gives a dialog just after its reply', async () => {
  const dialogs = new Dialogs();
  const tell = (event: string, params: object) =>
    dialogs.listeners[`Page.javascriptDialog${event}`]!(params as never, 'tab');
  const taken = dialogs.take();
  tell('Opening', { type: 'alert' });
  tell('Closed', { result: true, userInput: '' });
  expect(await taken).toMatchObject({ type: 'alert', answer: { isAccepted: true } });
});
