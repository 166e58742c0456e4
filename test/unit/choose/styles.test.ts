import { describe, expect, it } from 'vitest';
import { analyse } from '../../../src/analysis/analyse.js';
import { hostedTurns } from '../../../src/analysis/price/shared-turns.js';
import { mergeRecordings } from '../../../src/recording/merge.js';
import { digestBlocks } from '../../../src/report/report.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import { analysed, recordingOf, shellCall, type Tools } from '../../support/made-run.js';

const inOneTurn = (count: number, text?: string, more = {}) =>
  Array.from({ length: count }, (_, at) => shellCall(text, { sharesTurn: at > 0, ...more }));

function inBothStyles(steps: Tools, fluent: Tools) {
  const run = recordingOf(steps);
  run.trials.push(...recordingOf(fluent).trials.map((trial) => ({ ...trial, round: 1, style: 'fluent' as const })));
  return analyse(mergeRecordings([run]), loadCatalog());
}

describe('a choice between two styles', () => {
  const STEPS = { cli: { a: 12 }, other: { a: 1 } };
  it.each<[string, Tools, string, string]>([
    ['a lead in both', STEPS, 'use', 'fewer-turns'],
    ['a lead that chaining removes', { cli: { a: { calls: inOneTurn(12) } }, other: { a: 2 } }, 'depends', 'style'],
    ['a lead that turns round', { cli: { a: 1 }, other: { a: 12 } }, 'depends', 'style'],
    ['a cheap failure in the fluent style', { ...STEPS, cli: { a: 'failed' } }, 'use', 'fewer-turns'],
  ])('%s', async (_, fluent, verdict, reason) => {
    expect((await inBothStyles(STEPS, fluent)).summary.choices[0]).toMatchObject({ verdict, reason });
  });

  it('says which tool each style favours', async () => {
    const words = JSON.stringify(digestBlocks(await inBothStyles(STEPS, { cli: { a: 1 }, other: { a: 12 } })));
    expect(words).toContain('The table assumes one call a turn');
    expect(words).toMatch(
      /Use cli if your agent chains.*one call a turn, .*other adds .*\$17.*\$172.*figures are .*\$172.*\$17/,
    );
  });
});

describe('calls that share a turn', () => {
  const TOOL = { request: { type: 'tool', name: 't', args: {} } };
  const server = { server: 's', upfront: { instructions: '' } };
  it.each<[string, string, object[], number[]]>([
    ['are one line for a shell', 'claude-code', inOneTurn(3), [1]],
    ['are not joined into a reply that the host would cut', 'claude-code', inOneTurn(2, 'word '.repeat(4000)), [2]],
    ['are not chained after one that fails', 'claude-code', inOneTurn(2, 'no', { isError: true }), [2]],
    ['are parallel calls to a server', 'claude-code', inOneTurn(3, 'ok', TOOL), [3]],
    ['are one script in code mode', 'codex', inOneTurn(3, 'ok', TOOL), [1]],
    ['stay apart in a loop that takes one call', 'prompt-loop', inOneTurn(2, 'ok', TOOL), [1, 1]],
  ])('%s', (_, host, calls, sizes) => {
    const [pairing] = loadCatalog().pairings([], [host]);
    expect(hostedTurns(calls as never, server, pairing!).map(({ length }) => length)).toEqual(sizes);
  });

  it('are chained with a masked secret, whose tokens are kept', () => {
    const calls = inOneTurn(2, 'ok', { masked: { request: 7, reply: { other: 100 }, structured: 0 } });
    expect(hostedTurns(calls, server, loadCatalog().pairing('api'))).toMatchObject([
      [{ unseen: { request: 14, reply: 200 } }],
    ]);
  });
});

describe('a reply that reads as an error', () => {
  const NOTES = Array.from({ length: 200 }, (_, n) => `note ${n}`).join('\n');
  const saying = (text: string) => ({ a: { calls: [shellCall(text)] } });

  it.each([
    'Error: 401 Unauthorized. Bad credentials.',
    'TypeError: fetch failed',
    'Error executing tool read: no key',
    'cat: a.txt: No such file or directory',
    "git: 'lgo' is not a git command.",
    'npm error code ENOENT',
    'fatal: not a git repository',
    '{"error":"invalid_token"}',
    '{"ok":false}',
    '{"errors":[{"message":"No access"}]}',
    '{"message":"Bad credentials","status":"401"}',
    'Request failed with status code 503',
    `Traceback (most recent call last):\n${'  File "a.py"\n'.repeat(20)}`,
  ])('cannot win: %j', async (text) => {
    const { summary } = await analysed({ broken: saying(text), works: saying(NOTES) });
    expect(summary.choices[0]).toMatchObject({ tool: 'works', leftOut: [{ tool: 'broken', why: 'error-reply' }] });
    expect(summary.results[0]?.warningCodes).toEqual(['error-reply']);
  });

  it.each(['120 passed, 0 failed', '{"error":null,"id":1}', '{"errors":[]}', 'No errors found', 'ok'])(
    'is not seen in %j',
    async (text) => {
      const { summary } = await analysed({ short: saying(text), long: saying(NOTES) });
      expect(summary.results[0]?.warningCodes).toEqual([]);
    },
  );

  it('is data when the other tool says the same, or when a step checks it', async () => {
    const title = '#12 Login failed on Monday';
    const alike = await analysed({ one: saying(title), two: saying(`${title}\n${NOTES}`) });
    expect(alike.summary.results[0]?.warningCodes).toEqual([]);
    const run = recordingOf({ one: saying('Error: 401'), two: saying(NOTES) });
    run.header.scenarios[0]!.checked = [0];
    expect((await analyse(mergeRecordings([run]), loadCatalog())).summary.results[0]?.warningCodes).toEqual([]);
  });

  it.each([
    ['jq: error: Could not open file', 'notes list', ['error-reply']],
    ['Exception list: none', 'notes list', []],
    ['Error: disk full', 'grep Error app.log', []],
  ])('is judged by %j and its request, when no other tool says more', async (text, command, codes) => {
    const calls = [shellCall(text, { request: { type: 'shell', command } })];
    expect((await analysed({ one: { a: { calls } } })).summary.results[0]?.warningCodes).toEqual(codes);
  });

  it('leaves no winner when every tool has one', async () => {
    const { summary } = await analysed({ one: saying('Error: 401'), two: saying('Error: no key was given') });
    expect(summary.choices[0]).toMatchObject({ verdict: 'none', reason: 'nothing-works' });
  });
});

describe('speed from one call', () => {
  const timed = (ms: number, warm: number[]) => ({ a: { calls: [shellCall('ok', { ms })], warmMs: warm } });
  const around = (ms: number) => Array.from({ length: 9 }, (_, n) => ms + n);
  it.each<[string, Tools, string]>([
    ['intervals well apart', { one: timed(10, around(10)), two: timed(90, around(90)) }, 'faster-call'],
    ['intervals that are near', { one: timed(10, around(80)), two: timed(90, around(90)) }, 'too-few-rounds'],
    ['a quick call in the slower task', { one: timed(90, around(10)), two: timed(10, around(90)) }, 'too-few-rounds'],
  ])('%s', async (_, tools, verdict) => {
    expect((await analysed(tools)).summary.choices[0]?.speed.verdict).toBe(verdict);
  });
});
