import { expect, it } from 'vitest';
import { call } from '../../support/fakes.js';
import { reference } from '../../support/reference.js';
import { workspace } from '../../support/workspace.js';

async function run(driver: object, ...steps: object[]) {
  const files = {
    'SKILL.md': 'Use it well.\r\n',
    's.yaml': { steps },
    'd.yaml': { name: 'd', transport: 'cli', instructions: './SKILL.md', ...driver },
  };
  const { results, trials } = await workspace(files).bench(['s.yaml', '--driver', 'd.yaml']);
  return { result: results[0]!, calls: trials[0]!.calls };
}

it('passes a value with no shell, and charges what an agent would type, without the plumbing', async () => {
  const value = `$(touch x); "a" 'b' *`;
  const { result, calls } = await run(
    { command: '/bin/echo', verbs: { say: { plumbing: ['unseen'], argv: ['{{value}}'] } } },
    call('say', { value }),
  );
  const command = `echo '$(touch x); "a" '\\''b'\\'' *'`;
  expect(calls[0]).toMatchObject({ request: { command }, reply: [{ text: `unseen ${value}\n` }] });
  expect(result.tokens).toMatchObject({
    upfront: reference('Use it well.\n'),
    requests: reference(command),
    replies: reference(`unseen ${value}\n`),
  });
});

it('ends the options before a value with a dash, or refuses a value that the tool would swallow', async () => {
  const verbs = { say: { argv: ['x', '{{value}}'] } };
  expect(
    (await run({ command: 'echo', endOfOptions: '--', verbs }, call('say', { value: '-n' }))).calls[0]?.reply,
  ).toEqual([{ type: 'text', text: 'x -- -n\n' }]);
  expect(
    (await run({ command: 'echo', refuses: '^--help$', verbs }, call('say', { value: '--help' }))).result.reason,
  ).toContain('"--help" for an option');
});

it.each([
  ['console.error("no luck"); process.exit(1)', 30, 'the tool answered: no luck'],
  ['process.kill(process.pid, "SIGKILL")', 30, 'killed by SIGKILL'],
  ['setInterval(() => {}, 1000)', 1, 'did not answer in 1 s'],
  ['process.stdout.write("x".repeat(64 * 2 ** 20))', 30, 'over the limit of 16 MiB'],
  ['console.log("Error: exits 0 all the same")', 30, 'exits 0 all the same'],
])('fails the cell when the tool does %s', async (code, timeout, reason) => {
  const { result } = await run(
    { command: '{{node}}', timeout, replies: { error: '^Error:' }, verbs: { go: { argv: ['-e', code] } } },
    call('go'),
  );
  expect(result).toMatchObject({ status: 'failed', reason: expect.stringContaining(reason) });
});

it('takes the exit codes that a verb lists for success, and no others', async () => {
  const verbs = { end: { argv: ['-c', 'echo differs; exit {{code}}'], exitCodes: [0, 1] } };
  const statusAt = async (code: number) => (await run({ command: 'sh', verbs }, call('end', { code }))).result.status;
  expect([await statusAt(1), await statusAt(2)]).toEqual(['passed', 'failed']);
});

it('counts colour codes, and ignores them in every pattern', async () => {
  const red = (text: string) => `\u001b[31m${text}\u001b[0m`;
  const text = `${red('Made')} id=${red('n42')}\n${red('# Page')}\n${red('-')} text`;
  const driver = {
    command: 'printf',
    parts: [{ part: 'snapshot', starts: '^# Page' }],
    page: { node: ['^- (?<text>.*)'] },
    replies: { error: '^Error: ' },
    verbs: { say: { argv: ['%s', '{{text}}'] } },
  };
  const { result } = await run(
    driver,
    call('say', { text }, { keep: { id: 'id=(\\w+)' } }),
    call('say', { text: '{{id}}' }, { shows: 'n42' }),
  );
  expect(result).toMatchObject({
    status: 'passed',
    snapshots: { nodes: 1 },
    tokens: { replies: reference(text) + reference('n42') },
  });
  expect((await run(driver, call('say', { text: `${red('Error:')} no` }))).result.status).toBe('failed');
});
