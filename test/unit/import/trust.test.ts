/** A bad file spares the rest, an unfinished run has not passed, the best totals are used, and no price is dropped. */
import { describe, expect, test } from 'vitest';
import type { Summary } from '../../../src/analysis/summary.js';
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
} from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

const MODEL = 'claude-sonnet-4-5-20250929';
const STREAM = { session_id: 's' };
const asked = user('Go.');
const calls = (more = {}) => says('msg_a', use('t', 'Bash', { command: 'ls' }), usage(0, 10_000, 20), more);
const answers = (more = {}, tokens: object = {}) =>
  says('msg_b', text('Done.'), { ...usage(10_000, 100, 5), ...tokens }, more);
const LOG = [asked, calls(), result('t', 'a'), answers()];
const apiError = says('e', text('Prompt is too long'), {}, { isApiErrorMessage: true }, '<synthetic>');
const totals = (cacheReadInputTokens: number, cacheCreationInputTokens: number, outputTokens: number) => ({
  cacheReadInputTokens,
  cacheCreationInputTokens,
  outputTokens,
});
const log = (lines: object[]) => imported({ 'log.jsonl': jsonl(lines) });

describe('the status', () => {
  test.each([
    ['a call with no reply', [asked, calls()], 'did not finish'],
    ['a reply with no answer', [asked, calls(), result('t', 'a')], 'did not finish'],
    ['a prompt with no answer', [...LOG, user('And now?')], 'did not answer'],
    ['a stream with no result', [answers(STREAM)], 'no "result" line'],
    ['an overflow', [...LOG, apiError], 'Prompt is too long'],
    [
      'an overflow that the result line calls a success',
      [answers(STREAM), apiError, { type: 'result', subtype: 'success', ...STREAM }],
      'too long',
    ],
    ['an error before any usage', [asked, apiError], 'too long'],
  ])('is failed after %s', async (_, lines, cause) => {
    expect((await log(lines)).first).toMatchObject({ status: 'failed', reason: expect.stringContaining(cause) });
  });

  test('is passed when the run went on after an error, and the user then left', async () => {
    const lines = [asked, calls(), result('t', 'a'), apiError, answers(), user('<command-name>/exit</command-name>')];
    expect((await log(lines)).first.status).toBe('passed');
  });
});

describe('totals', () => {
  test('that cover more than the turns are billed, each model at its own price', async () => {
    const modelUsage = {
      [MODEL]: totals(410_000, 10_100, 25),
      'claude-haiku-4-5': { inputTokens: 1000, outputTokens: 100 },
    };
    const [plain, { bill, agent }] = [
      await log(LOG),
      await log([...LOG, { type: 'cost-state', totalCostUSD: 1, modelUsage }]),
    ];
    const more = (400_000 * 0.3 + 1000 * 1 + 100 * 5) / 1e6;
    expect(bill).toMatchObject({
      cacheRead: 410_000,
      input: 1000,
      output: 125,
      usd: expect.closeTo(plain.bill.usd + more, 9),
    });
    expect([agent.others.unlisted.usd, agent.reportedUsd]).toEqual([expect.closeTo(more, 9), 1]);
  });

  test('under another name for the model are not billed twice', async () => {
    const { bill } = await log([
      ...LOG,
      { type: 'cost-state', modelUsage: { 'claude-sonnet-4-5': totals(10_000, 10_100, 25) } },
    ]);
    expect(bill.usd).toBe((await log(LOG)).bill.usd);
  });

  test("of a stream's result line make up for a line that is lost", async () => {
    const { bill } = await log([answers(STREAM), { type: 'result', usage: usage(10_000, 10_100, 25), ...STREAM }]);
    expect(bill).toMatchObject({ cacheWrite: 10_100, output: 25 });
  });

  test('a damaged line still gives its usage and its call', async () => {
    const { bill, first } = await imported({ 'log.jsonl': jsonl(LOG).replace('"ls"', '"l"s"') });
    expect([bill.turns, bill.cacheWrite, first.calls, first.warningCodes]).toEqual([2, 10_100, 1, ['line-repaired']]);
  });
});

describe('dollars that are too low', () => {
  test.each([
    [{}, { speed: 'fast' }, 'no price is listed for "fast"'],
    [{}, { server_tool_use: { web_search_requests: 2 } }, 'web_search_requests'],
    [{}, { iterations: [{ type: 'message' }, { type: 'compaction' }] }, 'compaction requests'],
    [{}, { audio_tokens: 7 }, 'audio_tokens'],
    [{ version: '2.1.9' }, {}, 'only the start of each output count'],
  ])('are named for %j %j, and pass no budget', async (more, tokens, cause) => {
    const { warnings, toolmeter, write } = await log([asked, answers(more, tokens)]);
    expect(warnings).toContain(cause);
    write('toolmeter.yaml', { gate: { budgets: { usd: 100 } } });
    expect((await toolmeter(['gate', 'run'])).code).toBe(3);
  });

  test('are not claimed of standard usage', async () => {
    const tokens = {
      speed: 'standard',
      inference_geo: '',
      iterations: [],
      server_tool_use: { web_search_requests: 0 },
    };
    expect((await log([asked, answers({ version: '2.1.100' }, tokens)])).warnings).toBe('');
  });
});

describe('what a cost is booked to', () => {
  test('a reply that the host saved has not failed, and is in the draft', async () => {
    const notice = 'Error: result (99,000 characters) exceeds maximum allowed tokens. Output has been saved to /a.txt';
    const run: Exchange[] = [
      ['mcp__web__navigate_page', { url: 'http://localhost:3000/' }, 'Navigated.'],
      ['mcp__web__take_snapshot', {}, notice, true],
    ];
    const { read } = await imported({ 'log.jsonl': session(run) }, '--scenario', 'draft.yaml');
    expect(read('draft.yaml')).toMatch(/^ +- snapshot/m);
  });

  test('a search gets the definitions that it loaded', async () => {
    const { agent, warnings } = await imported({
      'log.jsonl': session([['ToolSearch', { query: 'a' }, [{ type: 'tool_reference', tool_name: 'a' }]]]),
    });
    expect([agent.estimatedGrowth[1], agent.tools[0]!.tokens > 480, warnings]).toEqual([500, true, '']);
  });

  test('hidden thinking is taken from the output count', async () => {
    const thinks = says('msg_a', { type: 'thinking', thinking: '' }, usage(0, 10_000, 900));
    const { agent } = await log([asked, thinks, calls(), result('t', 'a'), answers()]);
    expect(agent.estimatedGrowth[1]).toBeCloseTo(920, -2);
  });

  test("a skill's body goes to the skill", async () => {
    const load = says('msg_a', use('t', 'Skill', { skill: 'notes' }), usage(0, 10_000, 20));
    const body = user([text(' word'.repeat(1000))], { isMeta: true, sourceToolUseID: 't' });
    const { agent } = await log([asked, load, result('t', 'Launching.'), body, answers()]);
    expect(agent.tools).toMatchObject([{ tool: 'Skill: notes', tokens: expect.closeTo(1100, -3) }]);
    expect(agent.others.messages.tokens).toBeLessThan(30);
  });

  test.each([
    ['cd /a && KEY="x y" npx -y wrangler@3 deploy | head', 'Bash: wrangler'],
    ['/usr/bin/gh pr view', 'Bash: gh'],
    ["python3 - <<E\nprint('it's')\nE", 'Bash: python3'],
    ['cat skills/notes/SKILL.md', 'Skill: notes'],
  ])('%s goes to %s', async (command, tool) => {
    expect((await imported({ 'log.jsonl': session([['Bash', { command }, 'a']]) })).agent.tools).toMatchObject([
      { tool },
    ]);
  });

  test('the first request is divided among the host, servers, skills and instruction files', async () => {
    const words = (count: number) => ' word'.repeat(count);
    const attached = (attachment: object) => ({ type: 'attachment', attachment });
    const tool = (name: string, more = {}) => ({ name, description: words(2000), input_schema: {}, ...more });
    const opening = [
      attached({ type: 'skill_listing', content: words(1000) }),
      attached({ type: 'instructions', files: [{ path: 'CLAUDE.md', content: words(500) }] }),
      attached({ type: 'mcp_instructions_delta', addedNames: ['my-notes'], addedBlocks: [words(1000)] }),
      {
        type: 'api-request-shape',
        shape: { tools: [tool('Bash'), tool('mcp__my-notes__read'), tool('mcp__web__go', { defer_loading: true })] },
      },
      { type: 'api-request-blob' },
    ];
    const { agent, warnings } = await log([asked, ...opening, ...LOG.slice(1)]);
    const parts = agent.firstRequest!;
    expect(parts.map(({ kind, name, tokens }) => [name ?? kind, Math.round(tokens / 500)])).toEqual([
      ['host', 11],
      ['my-notes', 6],
      ['skills', 2],
      ['CLAUDE.md', 1],
      ['task', 0],
    ]);
    expect(parts.reduce((total, { usd }) => total + usd, 0)).toBeCloseTo(agent.others.opening.usd, 6);
    expect([warnings, (await log(LOG)).agent.firstRequest]).toEqual(['', undefined]);
  });
});

describe('many files', () => {
  const search: Exchange = ['mcp__notes__search', {}, ' word'.repeat(300)];
  const importing = async (files: Record<string, string>, ...paths: string[]) => {
    const { toolmeter, read } = workspace(files);
    const ran = await toolmeter(['import', ...paths, '--out', 'run']);
    return { ...ran, report: read('run/report.md'), ...(JSON.parse(read('run/summary.json')) as Summary) };
  };

  test('a bad one spares the rest, and is named', async () => {
    const { code, stderr, results, report } = await importing(
      { 'bad.jsonl': 'hello', 'a.jsonl': session([]) },
      'bad.jsonl',
      'a.jsonl',
    );
    expect([code, results.map(({ scenario }) => scenario)]).toEqual([2, ['a']]);
    for (const output of [stderr, report]) expect(output).toContain('bad.jsonl');
  });

  test('a folder is summed by tool and by server', async () => {
    const files = {
      'logs/a.jsonl': session([search, ['mcp__notes__read', {}, 'a'], ['Grep', {}, 'a']]),
      'logs/deep/b.jsonl': session([search, ['Bash', { command: 'gh pr list' }, 'a']]),
      'logs/settings.json': '{}',
    };
    const { code, stdout, sessions, results } = await importing(files, 'logs');
    expect([code, sessions?.usd]).toEqual([
      0,
      expect.closeTo(results[0]!.bills[0]!.usd + results[1]!.bills[0]!.usd, 9),
    ]);
    expect(sessions?.servers).toMatchObject([
      { name: 'notes', sessions: 2, calls: 3 },
      { name: 'gh', sessions: 1, calls: 1 },
    ]);
    expect(sessions?.tools[0]).toMatchObject({
      name: 'mcp__notes__search',
      usd: expect.closeTo(results[0]!.agent!.tools[0]!.usd + results[1]!.agent!.tools[0]!.usd, 9),
    });
    expect(stdout).toMatch(/2 sessions cost[^]*1 file with no transcript/);
  });

  test('in a folder, a request that a fork copied counts once', async () => {
    const parent = [asked, calls({ requestId: 'r1' }), result('t', 'a')];
    const costs = { type: 'cost-state', modelUsage: { [MODEL]: totals(10_000, 10_100, 25) } };
    const { results } = await importing(
      { 'logs/a.jsonl': jsonl(parent), 'logs/b.jsonl': jsonl([...parent, answers({ requestId: 'r2' }), costs]) },
      'logs',
    );
    expect(results.map(({ bills }) => bills[0]?.cacheWrite)).toEqual([10_000, 100]);
  });
});
