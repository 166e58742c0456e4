/** The harness around a host, with a stand-in that writes opencode's or Codex's stream. `npm run live-hosts` has the real ones. */
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { workspace } from '../../support/workspace.js';

const HOST = `#!${process.execPath}
const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');
const { spawn, spawnSync } = require('node:child_process');
if (process.argv.includes('--version')) return console.log('0.0.1');
const log = process.env.HOME + '/started.txt';
appendFileSync(log, JSON.stringify({ task: readFileSync(0, 'utf8'), argv: process.argv, cwd: process.cwd() }) + '\\n');
const trial = readFileSync(log, 'utf8').trim().split('\\n').length - 1;
const isCodex = process.argv.includes('exec');
const say = (line) => writeFileSync(1, JSON.stringify(isCodex ? line : { sessionID: 's' + trial, ...line }) + '\\n');
const step = (id, reason, ...lines) => {
  say({ type: 'step_start', part: { id: trial + '-' + id } });
  lines.forEach(say);
  const cache = id === 0 ? { write: 20000, read: 5000 } : { write: 100, read: 25000 };
  say({ type: 'step_finish', part: { reason, tokens: { input: 0, output: 20, cache } } });
};
if (isCodex) say({ type: 'thread.started', thread_id: 't' + trial }), say({ type: 'turn.started' });
const moves = JSON.parse(process.env.MOVES)[trial];
for (const [id, move] of moves.entries()) {
  if (move === 'hang') {
    const child = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
    writeFileSync(process.env.HOME + '/pids.txt', process.pid + ' ' + child.pid);
    return setInterval(() => {}, 1000);
  }
  if (move.status) return say({ type: 'error', error: { name: 'APIError', data: { statusCode: move.status } } });
  if (move === 'retry') return console.error('ERROR service=llm statusCode=429'), setInterval(() => {}, 1000);
  if (move.includes('wait')) say({ type: 'step_start', part: { id: 'early' } });
  const isDenied = move.includes('denied');
  const output = isDenied ? 'The user rejected permission.' : String(spawnSync(process.env.SHELL, ['-c', move]).stdout);
  const state = { status: 'completed', input: { command: move }, output };
  if (isCodex) say({ type: 'item.completed', item: { id: 'i' + id, type: 'command_execution', command: move } });
  else step(id, 'tool-calls', { type: 'tool_use', part: { tool: 'bash', callID: 'c' + id, state } });
}
if (isCodex) say({ type: 'turn.completed', usage: { input_tokens: 9000, output_tokens: 50 } });
else step(moves.length, 'stop', { type: 'text', part: { text: 'Done.' } });
`;
const driver = (name: string) => ({
  name,
  transport: 'cli',
  command: 'sh',
  args: ['{{driverDir}}/notes.sh'],
  typed: name,
  verbs: { write: { argv: ['write', '{{text}}'] }, erase: { argv: ['erase'] } },
});
const FILES = {
  'bin/opencode': HOST,
  'bin/codex': HOST,
  'notes.yaml': driver('notes'),
  'jot.yaml': driver('jot'),
  'notes.sh':
    'case "$1" in write) printf %s "$2" > note.txt; echo written ;; env) env ;; copy) cat > note.txt; echo aside >&2; exit 3 ;; wait) sleep 20 ;; *) echo ok ;; esac',
  'task.yaml': {
    task: 'Write hello.',
    steps: [{ do: { verb: 'write', with: { text: 'hello' } } }],
    verify: [{ file: { path: 'note.txt', contains: 'hello' } }],
  },
};
const WRITE = 'notes write hello';
const SIGN_IN = 'made-up-sign-in-0123456789';

function inHost(files = {}) {
  const folder = workspace({ ...FILES, ...files });
  for (const name of ['opencode', 'codex']) chmodSync(folder.path(`bin/${name}`), 0o755);
  const PATH = [folder.path('bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
  const live = (moves: unknown[][], flags = ['--yes'], signal?: AbortSignal, host = 'opencode') => {
    const model = host === 'codex' ? 'gpt-5.5' : 'claude-sonnet-4-6';
    const usual = ['--host', host, '--model', model, '--driver', 'notes.yaml', '--out', 'run'];
    const env = { PATH, HOME: folder.dir, CODEX_HOME: '', SHELL: '/bin/sh', MOVES: JSON.stringify(moves), SIGN_IN };
    return folder.toolmeter(['live', 'task.yaml', ...usual, '--trials', String(moves.length), ...flags], env, signal);
  };
  const summary = () => JSON.parse(folder.read('run/summary.json'));
  const isRunning = () =>
    folder
      .read('pids.txt')
      .split(' ')
      .some((pid) => {
        try {
          return process.kill(Number(pid), 0);
        } catch {
          return false;
        }
      });
  return { ...folder, live, summary, isRunning };
}

describe.skipIf(process.platform === 'win32')('live --host', () => {
  test('it says the most that it can cost, and starts nothing without a yes', async () => {
    const { live, path } = inHost({ '.opencode/plugin.js': '' });
    const { code, stderr } = await live([[WRITE], [WRITE]], ['--max-usd', '3']);
    expect([code, existsSync(path('started.txt'))]).toEqual([2, false]);
    expect(stderr).toMatch(/2 times[^]*at most \$6[^]*yours is 0\.0\.1[^]*cannot be kept out.*~\/\.opencode[^]*--yes/);
  });

  test('a host that is not installed is named', async () => {
    const { toolmeter, dir } = workspace();
    const { code, stderr } = await toolmeter(['live', 'login', '--host', 'codex', '--yes'], { PATH: dir });
    expect([code, stderr]).toEqual([2, expect.stringContaining('There is no "codex" on the PATH')]);
  });

  test('the checks decide, each trial has its own folder, and the tool gets no sign-in', async () => {
    const { live, summary, read } = inHost();
    const { code, stdout } = await live([[WRITE, 'notes env'], [], ['notes erase', WRITE], [{ status: 529 }]]);
    expect([code, summary().results[0].agent.live]).toMatchObject([1, { trials: 3, passed: 2 }]);
    expect(stdout).toMatch(/trial 3 left the replay at the first action, with .?notes erase/);
    expect(stdout).toMatch(/there is no file note\.txt/);
    const starts = read('started.txt')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(new Set(starts.map(({ cwd }) => cwd)).size).toBe(4);
    expect(starts[0].task).toBe('Write hello.\n\nUse the command notes for this.');
    expect(starts[0].argv.join()).not.toContain('hello');
    expect(read('run/recording.jsonl')).toContain('HOME=');
    expect(read('run/recording.jsonl')).not.toContain('SIGN_IN');
  });

  test("a CLI gets its shell's folder and input, and gives its own errors and exit code", async () => {
    const { live, summary, read } = inHost();
    await live([['echo hello | notes copy 2>/dev/null; echo code $?'], [`mkdir sub && cd sub && ${WRITE}`]]);
    expect(summary().results[0].agent.live).toMatchObject({ trials: 2, passed: 1 });
    expect(read('run/recording.jsonl')).toContain('"code 3\\n"');
  });

  test("neither a success without the tool nor a failure after the host's refusal counts for the tool", async () => {
    const { live, summary } = inHost();
    const { stdout } = await live([[WRITE], ['printf hello > note.txt'], ['notes denied']]);
    expect(summary().results[0].agent.live).toMatchObject({ trials: 1, passed: 1 });
    expect(stdout).toMatch(/all trials cost \$0\.2[^]*did the task without the tool[^]*did not allow notes denied/);
  });

  test.each([
    ['notes wait', 'failed'],
    ['retry', 'not-measured'],
  ])('time that ends in "%s" is %s', async (move, status) => {
    const { live, summary } = inHost();
    await live([['true', move]], ['--yes', '--max-seconds', '5']);
    const [result] = summary().results;
    expect([result.status, result.reason.includes('429')]).toEqual([status, move === 'retry']);
  });

  test('a last answer that passes the limit in dollars fails, as it does in a host with its own limit', async () => {
    const { live, summary } = inHost();
    await live([[WRITE]], ['--yes', '--max-usd', '0.08']);
    expect(summary().results[0].reason).toContain('limit of $0.08');
  });

  test('a host that is signed out is an error, and no failure of the tool', async () => {
    const { live, path } = inHost();
    const { code, stderr } = await live([[{ status: 401 }], [WRITE]]);
    expect([code, existsSync(path('run/summary.json'))]).toEqual([2, false]);
    expect(stderr).toMatch(/opencode: .*401/);
  });

  test.each([
    [['--max-turns', '2'], 'opencode', '2 turns'],
    [['--max-usd', '0.05'], 'opencode', '$0.05'],
    [['--max-turns', '2'], 'codex', '2 calls'],
  ])('%j stops %s, and what it has used is kept', async (flags, host, limit) => {
    const { live, summary } = inHost();
    const { code, stderr } = await live([['true', 'true', 'true', 'hang']], ['--yes', ...flags], undefined, host);
    const [{ reason, agent, bills }] = summary().results;
    expect([code, reason]).toEqual([1, expect.stringContaining(`reached the limit of ${limit}`)]);
    expect([agent.live.atLeast, bills[0].usd > 0]).toEqual([true, host === 'opencode']);
    expect(stderr.includes('limit in dollars cannot be enforced')).toBe(host === 'codex');
  });

  test('a model that falls silent is not measured, and nothing is left running', async () => {
    const { live, summary, isRunning } = inHost();
    await live([[WRITE], ['hang']], ['--yes', '--max-seconds', '5']);
    expect(summary().results[0].agent.live).toMatchObject({ trials: 1, passed: 1 });
    await vi.waitFor(() => expect(isRunning()).toBe(false), 10_000);
  });

  test('a stop keeps what was paid for, and leaves nothing running', async () => {
    const { live, path, read, isRunning } = inHost();
    const stop = new AbortController();
    const running = live([[WRITE], ['true', 'hang'], [WRITE]], ['--yes'], stop.signal);
    await vi.waitFor(() => expect(read('pids.txt')).toContain(' '), 60_000);
    stop.abort();
    await running;
    await vi.waitFor(() => expect(isRunning()).toBe(false), 10_000);
    expect(existsSync(path('run/recording.jsonl'))).toBe(true);
    expect(read('run/recording.jsonl').match(/"inHost":true/g)).toHaveLength(2);
  });

  test('a few trials name no winner, and say how many would', async () => {
    const { live, summary } = inHost();
    const both = `${WRITE}; jot write hello`;
    const slow = (count: number) => [...Array.from({ length: count }, () => 'true'), both];
    const moves = [slow(0), slow(9), slow(8), slow(1)];
    const { stdout } = await live(moves, ['--yes', '--driver', 'jot.yaml', '--trials', '2']);
    expect(summary().livePairs).toMatchObject([{ pairs: 2, verdict: 'unknown' }]);
    expect(stdout).toMatch(/2 trials of each cannot tell/);
  });

  test("setup.from takes the run, so that a forecast starts as the user's sessions do", async () => {
    const { live, bench, write, toolmeter } = inHost();
    await live([[WRITE]]);
    const forecast = async () =>
      (await bench(['task.yaml', '--driver', 'notes.yaml', '--host', 'opencode'], {}, 'replay')).report;
    expect(await forecast()).not.toContain('25,000');
    write('toolmeter.yaml', { setup: { from: 'run' } });
    expect(await forecast()).toContain('25,000');
    write('toolmeter.yaml', { setup: { from: 'replay' } });
    const { stderr } = await toolmeter(['bench', 'task.yaml', '--driver', 'notes.yaml']);
    expect(stderr).toContain('is no run of live --host');
  });
});
