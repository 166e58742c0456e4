import { gzipSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { imported, jsonl, result, says, session, text, usage, use, user } from '../../support/transcripts.js';

const LOG = [
  { type: 'file-history-snapshot', snapshot: {} },
  user('<command-name>/clear</command-name>'),
  user('List the files.', { timestamp: '2026-01-05T10:00:00Z' }),
  says('a', text('Looking.'), usage(0, 10_000, 1, 4)),
  says('a', use('t1', 'Bash', { command: 'ls' }), usage(0, 10_000, 50, 4)),
  result('t1', 'a.txt\nb.txt'),
  says('b', text('Two files.'), usage(10_000, 100, 10, 2)),
];
const BILL = { turns: 2, input: 6, cacheWrite: 10_100, cacheRead: 10_000, output: 60, peakContext: 10_102 };

describe('usage', () => {
  test('counts once for each message, and prices it at list prices', async () => {
    const { bill, first, read } = await imported({ 'log.jsonl': jsonl(LOG) });
    expect(bill).toMatchObject({ ...BILL, model: 'claude-sonnet-4-5-20250929', host: 'claude-code' });
    expect(bill.usd).toBeCloseTo((6 * 3 + 10_100 * 3.75 + 10_000 * 0.3 + 60 * 15) / 1e6, 9);
    expect(first).toMatchObject({ scenario: 'log', calls: 1, warnings: [], latencyMs: { median: null } });
    expect(first.bills).toHaveLength(1);
    expect(read('run/report.md')).toContain('**Task:** List the files.');
  });

  test('lines that a resumed session writes again, and messages of the host itself, add nothing', async () => {
    const own = says('x', text('API Error'), usage(0, 0, 0), {}, '<synthetic>');
    const once = await imported({ 'log.jsonl': jsonl(LOG) });
    const twice = await imported({ 'log.jsonl': jsonl([...LOG, own, ...LOG.slice(3)]) });
    expect(twice.first).toEqual({ ...once.first, status: 'failed', reason: 'it ended in an error: API Error' });
  });

  test('one-hour writes and long contexts have their own rates', async () => {
    const hour = { ...usage(0, 1000, 0), cache_creation: { ephemeral_1h_input_tokens: 1000 } };
    const lines = [
      says('a', text('a'), hour),
      says('b', text('b'), usage(0, 0, 0, 200_000)),
      says('c', text('c'), usage(0, 0, 0, 200_001)),
    ];
    const { bill } = await imported({ 'log.jsonl': jsonl(lines) });
    expect(bill.usd).toBeCloseTo((1000 * 6 + 200_000 * 3 + 200_001 * 6) / 1e6, 9);
  });

  const stream = LOG.slice(3).map((line) => ({ ...line, session_id: 's', parent_tool_use_id: null }));
  const end = (tokens: object, more = {}) => ({
    type: 'result',
    subtype: 'success',
    session_id: 's',
    usage: tokens,
    ...more,
  });

  test("a stream's output comes from its result line", async () => {
    const lines = [...stream, end(usage(10_000, 10_100, 333, 6), { total_cost_usd: 0.5 })];
    const { bill, agent, warnings } = await imported({ 'out.jsonl': jsonl(lines) });
    expect(bill).toMatchObject({ ...BILL, output: 333 });
    expect([agent.reportedUsd, warnings]).toEqual([0.5, '']);
  });

  test.each([
    ['its own prompt', usage(10_100, 50, 40)],
    ['all prompts so far', usage(20_100, 10_150, 373, 6)],
  ])('a second result line may cover %s', async (_, tokens) => {
    const next = says('c', text('More.'), usage(10_100, 50, 1), { session_id: 's' });
    const { bill } = await imported({
      'out.jsonl': jsonl([...stream, end(usage(10_000, 10_100, 333, 6)), next, end(tokens)]),
    });
    expect(bill.output).toBe(373);
  });

  test('a stream without its result says that output is too low', async () => {
    expect((await imported({ 'out.jsonl': jsonl(stream) })).warnings).toContain('output and dollars are too low');
  });

  test('a run that the host calls an error has failed, and still has its bill', async () => {
    const lines = [...stream, end({}, { is_error: true, subtype: 'error_max_turns' })];
    const { first, bill } = await imported({ 'out.jsonl': jsonl(lines) });
    expect(first).toMatchObject({ status: 'failed', reason: expect.stringContaining('error_max_turns') });
    expect(bill).toMatchObject(BILL);
  });

  test('a model without a price keeps its tokens, until toolmeter.yaml gives one', async () => {
    const files = { 'log.jsonl': jsonl([says('a', text('Hi.'), usage(0, 0, 0, 1e5), {}, 'home-made')]) };
    const unpriced = await imported(files);
    expect(unpriced.bill).toMatchObject({ model: 'home-made', input: 1e5, usd: null });
    expect(unpriced.stdout).toContain('no listed price for "home-made"');
    expect(unpriced.stdout).not.toMatch(/\$0|NaN/);
    const config = { models: { 'home-made': { extends: 'gpt-4o', price: { input: 2, output: 1 } } } };
    expect((await imported({ ...files, 'toolmeter.yaml': config })).bill.usd).toBe(0.2);
  });
});

describe('what is mentioned and not fatal', () => {
  const side = { isSidechain: true, agentId: 'x' };
  const SUBAGENT = [
    user('Search.', side),
    says('s', use('u', 'Grep', {}), usage(0, 50_000, 7), side),
    result('u', 'none', side),
  ];

  test.each([
    ['in the same file', { 'log.jsonl': jsonl([...LOG.slice(0, 5), ...SUBAGENT, ...LOG.slice(5)]) }],
    ['in a file of their own', { 'log.jsonl': jsonl(LOG), 'log/subagents/agent-x.jsonl': jsonl(SUBAGENT) }],
    [
      'in a stream',
      {
        'log.jsonl': jsonl([
          ...LOG,
          says('s', use('u', 'Grep', {}), usage(0, 50_000, 7), { parent_tool_use_id: 't1' }),
        ]),
      },
    ],
  ])("subagents' turns %s are billed, and stay out of the context", async (_, files) => {
    const { bill, agent, warnings, first } = await imported(files);
    expect(bill).toMatchObject({ turns: 3, cacheWrite: 60_100, output: 67, peakContext: 10_102 });
    expect(agent).toMatchObject({ context: [10_004, 10_102], subagents: { count: 1, turns: 1 } });
    expect(first.calls).toBe(2);
    expect(warnings).toContain('Subagents took 1 of the turns');
  });

  test('after a compaction the context starts afresh', async () => {
    const compaction = [{ type: 'system', subtype: 'compact_boundary' }, user('Summary.', { isCompactSummary: true })];
    const { agent, warnings } = await imported({
      'log.jsonl': jsonl([...LOG, ...compaction, says('c', text('On.'), usage(0, 12_000, 1))]),
    });
    expect(agent.estimatedGrowth).toEqual([null, expect.any(Number), null]);
    expect(agent.others.carried.tokens).toBe(12_000);
    expect(warnings).toContain('compacted 1 time.');
  });

  test('unknown records, damaged lines and a cut-off last line', async () => {
    const odd = `${jsonl([{ type: 'hologram' }, { type: 'assistant', message: { usage: 'many', content: 7 } }])}not json\n`;
    const { bill, warnings } = await imported({ 'log.jsonl': `${jsonl(LOG)}${odd}{"type":"assist` });
    expect(bill).toMatchObject(BILL);
    expect(warnings).toMatch(/1 record of an unknown type \(hologram\)[^]*log.jsonl:10[^]*cut off.*log.jsonl:11/);
  });
});

test.each([
  ['gzipped, whatever its name', gzipSync(jsonl(LOG))],
  ['gzipped and cut short', gzipSync(jsonl(LOG)).subarray(0, -8)],
  ['with a byte-order mark and CRLF', `\ufeff${jsonl(LOG).replaceAll('\n', '\r\n')}`],
  ['as UTF-16, which PowerShell writes', Buffer.from(`\ufeff${jsonl(LOG)}`, 'utf16le')],
])('reads a file that is %s', async (_, content) => {
  expect((await imported({ 'log.txt': content })).bill).toMatchObject(BILL);
});

test('a picture is priced by its pixels', async () => {
  const data = PNG.sync.write(new PNG({ width: 1280, height: 720 })).toString('base64');
  const reply = [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }];
  const { first, agent } = await imported({ 'log.jsonl': session([['Read', { file_path: 'a.png' }, reply]]) });
  expect(first.tokens).toMatchObject({ images: 1104, files: 0 });
  expect(agent.parts.image.tokens).toBeCloseTo(46 * 26, -1);
});
