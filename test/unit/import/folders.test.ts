import { expect, test } from 'vitest';
import {
  type Exchange,
  imported,
  jsonl,
  result,
  says,
  session,
  text,
  usage,
  use,
  user,
  zstd,
} from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

async function folderOf(files: Record<string, string | Buffer>, ...paths: string[]) {
  const folder = workspace(files);
  const ran = await folder.toolmeter(['import', ...(paths.length > 0 ? paths : ['.']), '--out', 'run']);
  return { ...folder, ...ran, ...JSON.parse(folder.read('run/summary.json')) };
}

const line = (timestamp: string, type: string, payload: object) => ({
  timestamp: `2026-06-08T${timestamp}Z`,
  type,
  payload,
});
const counted = (time: string, input_tokens: number) =>
  line(time, 'event_msg', { type: 'token_count', info: { total_token_usage: { input_tokens, output_tokens: 0 } } });
const rollout = (id: string) =>
  jsonl([
    line('09:00:00', 'session_meta', { id }),
    line('09:00:01', 'turn_context', { model: 'gpt-5.5' }),
    counted('09:00:05', 1000),
  ]);
const ANSWERED = jsonl([
  user('Go.', { sessionId: 's' }),
  says('m', text('Done.'), usage(0, 0, 0, 10_000), { requestId: 'r' }),
]);

test("Codex's archive is read with its sessions, also when it is compressed", async () => {
  const files = { 'sessions/a.jsonl': rollout('a'), 'archived_sessions/b.jsonl.zst': zstd(rollout('b')) };
  expect((await folderOf(files, 'sessions')).sessions).toMatchObject({ count: 2, usd: 0.01 });
});

test('damaged Zstandard data is named, and the total is then the least that was spent', async () => {
  const { code, stdout, stderr } = await folderOf({
    'a.jsonl': rollout('a'),
    'b.jsonl.zst': zstd(rollout('b')).subarray(0, 40),
  });
  expect(code).toBe(2);
  expect(stderr).toContain('Zstandard data is damaged');
  expect(stdout).toContain('cost at least $');
});

test('a fork that copies slowly, with no parent beside it, has only its own tokens', async () => {
  const started = (time: string, turn_id: string) => line(time, 'event_msg', { type: 'task_started', turn_id });
  const { bill } = await imported({
    'fork.jsonl': jsonl([
      line('09:00:00', 'session_meta', { id: '019ea675-d280-7000-8000-000000000002', forked_from_id: 'parent' }),
      started('09:00:03', '019ea14f-7a68-7000-8000-000000000010'),
      counted('09:00:08', 100_000_000),
      started('09:00:08.1', '019ea676-6ec0-7000-8000-000000000030'),
      counted('09:00:08.2', 100_005_500),
    ]),
  });
  expect(bill.input).toBe(5500);
});

test('files that are named are each shown whole, and their total counts a request once', async () => {
  const { results, sessions } = await folderOf({ 'a.jsonl': ANSWERED, 'b.jsonl': ANSWERED }, 'a.jsonl', 'b.jsonl');
  expect(results.map(({ bills }) => bills[0].usd)).toEqual([0.03, 0.03]);
  expect(sessions.usd).toBe(0.03);
});

test("side calls that only the host's totals show count once, whichever copy has them", async () => {
  const whole =
    ANSWERED + jsonl([{ type: 'cost-state', modelUsage: { 'claude-sonnet-4-5': { inputTokens: 15_000 } } }]);
  expect((await folderOf({ 'a.jsonl': ANSWERED, 'b.jsonl': whole, 'c.jsonl': whole })).sessions.usd).toBe(0.045);
});

test('a total that lacks a summary is "at least", and a run is not said to pass', async () => {
  const compacted = await imported({ 'a.jsonl': ANSWERED + jsonl([{ type: 'system', subtype: 'compact_boundary' }]) });
  expect(compacted.agent.atLeast).toBe(true);
  expect(compacted.stdout).toMatch(/1 session cost at least \$[^]*at least \$0\.03/);
  const whole = await imported({ 'a.jsonl': ANSWERED });
  expect(whole.stdout).not.toContain('at least');
  expect(whole.stdout + whole.read('run/report.md')).not.toMatch(/\bpass/);
});

test.each([
  ['ubrowser', 'ok', 'ubrowser in claude-code'],
  ['playwright', 'ok', 'playwright-mcp in claude-code'],
  ['web', '### Ran Playwright code', 'playwright-mcp in claude-code'],
])('a server called %s that answers %j is labelled %s', async (server, reply, label) => {
  const calls: Exchange[] = [[`mcp__${server}__browser_navigate`, { url: 'http://localhost/' }, reply]];
  expect((await imported({ 'a.jsonl': session(calls) })).first.label).toBe(label);
});

test("a large folder keeps no text, and each reply's size follows the provider's growth", async () => {
  const lines = [
    user('A private task.'),
    says('a', use('t', 'Bash', { command: 'cat big' }), usage(0, 1000, 5)),
    result('t', 'private '.repeat(10_000)),
    says('b', text('Done.'), usage(1000, 30_000, 5)),
    { type: 'progress', data: 'x'.repeat(9 * 2 ** 20) },
  ];
  const { results, read } = await folderOf({ 'a.jsonl': jsonl(lines) });
  expect(results[0].agent.tools[0].tokens / 30_000).toBeCloseTo(1, 2);
  expect(results[0].warningCodes).toEqual(['by-length']);
  expect(read('run/recording.jsonl')).not.toContain('private');
});

test.each(['a', 'c'])('a copy %s that was made earlier is no session of its own', async (name) => {
  const more = jsonl([says('n', text('More.'), usage(0, 0, 0, 20_000), { requestId: 's' })]);
  const { results } = await folderOf({ [`${name}.jsonl`]: ANSWERED, 'b.jsonl': ANSWERED + more });
  expect(results).toMatchObject([{ scenario: 'b', bills: [{ turns: 2 }] }]);
});
