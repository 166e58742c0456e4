/** Some tools answer a dialog by themselves, and others show it to the agent. Neither kind is ruled out for that. */
import { Failure, UnsupportedError } from '../../../base/errors.js';
import { excerpt } from '../../../base/text.js';
import type { Call } from '../../../recording/call.js';
import { variantFor } from '../../../spec/driver/plan.js';
import type { Step } from '../../../spec/scenario/scenario.js';
import type { Dialogs } from '../../page/dialogs.js';
import { findInReplies, type Session } from '../../session.js';
import type { PageWait } from './page-wait.js';

/** An agent that wants to go on has only one answer to these. */
const WITHOUT_CHOICE = ['alert', 'beforeunload'];

/** Whether the tool has already given a `dialog` step's answer. It throws if the tool gave another. */
export async function isAnswered({ args: { accept, text } }: Step, dialogs: Dialogs | undefined): Promise<boolean> {
  const { type, answer } = (await dialogs?.take()) ?? {};
  if (!answer) return false;
  const isSame = answer.isAccepted === accept && (!accept || (text ?? answer.text) === answer.text);
  if (isSame || type === 'alert') return true;
  throw new UnsupportedError(`it ${answer.isAccepted ? 'accepts' : 'dismisses'} such a dialog by itself.`);
}

/** For a step that no `dialog` step follows. With a dialog open, tools report success for steps that did nothing. */
export async function clearDialog(
  calls: Call[],
  step: number,
  session: Session,
  page: PageWait,
  dialogs: Dialogs | undefined,
): Promise<Call[]> {
  const pattern = session.driver.settings.replies?.dialog;
  const shown = pattern && findInReplies(calls.slice(-1), pattern);
  const variant = variantFor(session.driver, 'dialog', { accept: true });
  if (!shown) return [];
  const { type = '', answer } = (await dialogs?.take('last')) ?? {};
  if (answer) return [];
  if (!variant || variant.unsupported || !WITHOUT_CHOICE.includes(type))
    throw new Failure(`a dialog is open (${excerpt(shown, 160)}). Answer it with a "dialog" step.`);
  session.turns.need(calls.at(-1));
  return page.around(() => session.perform(variant, { accept: true }, { step, verb: 'dialog' }));
}
