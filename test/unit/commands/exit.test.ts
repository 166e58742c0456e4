import { expect, test } from 'vitest';
import { run } from '../../../dist/index.js';
import { namedSecret } from '../../../src/base/secrets/mask.js';
import { contextFor } from '../../../src/commands/context.js';
import { maskingErrors } from '../../../src/store/exit.js';
import { workspace } from '../../support/workspace.js';

const SECRET = 'a "quoted" secret';

function withSecret() {
  const written: string[] = [];
  const write = (text: string) => void written.push(text);
  const context = contextFor({ cwd: '.', env: {}, signal: new AbortController().signal, stdout: write, stderr: write });
  context.secrets.declare(namedSecret('KEY', SECRET));
  return { context, written };
}

test('every way to print masks the secrets', () => {
  const { context, written } = withSecret();
  context.say(SECRET);
  context.print(SECRET);
  context.show([{ list: [SECRET] }]);
  context.printJson({ aNewField: [SECRET] });
  expect(written).toEqual(['${KEY}\n', '${KEY}', '\n- ${KEY}\n', '{"aNewField":["${KEY}"]}\n']);
});

test('an error leaves without the secret in its message, its stack or its cause', async () => {
  const failing = () => Promise.reject(new Error(`no ${SECRET}`, { cause: SECRET }));
  const error = await maskingErrors(withSecret().context.secrets, failing).catch((thrown) => thrown);
  expect([error.message, error.cause, error.stack.includes(SECRET)]).toEqual(['no ${KEY}', undefined, false]);
});

test.each(['bench', 'gate', 'contend', 'report run', 'import a.jsonl'])('%s refuses an empty --out', async (line) => {
  const { code, stderr } = await workspace().toolmeter([...line.split(' '), '--out', '']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('It must name a folder')]);
});

test('run() says what it takes when it is given a scenario of another type', async () => {
  await expect(run({ scenarios: [7] } as never)).rejects.toThrow(/path of a file[^]*scenarios\[0\]/);
});
