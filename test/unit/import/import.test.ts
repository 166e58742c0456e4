import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { agentRound } from '../../../src/analysis/price/agents/round.js';
import { REFERENCE_METER } from '../../../src/analysis/count/trial.js';
import { commandsIn, shellWord } from '../../../src/base/shell-words.js';
import { KEEP_LIMITS } from '../../../src/import/transcripts/kept-calls.js';
import { importTranscripts } from '../../../src/import/transcripts/source.js';
import { loadDialects } from '../../../src/capture/recognise/dialect.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import { shippedPath } from '../../../src/system/paths.js';
import { testContext } from '../../support/context.js';
import { workspace } from '../../support/workspace.js';
import { type Exchange, imported, session } from '../../support/transcripts.js';

const page = (rows: number) =>
  `### Ran Playwright code\nawait page.goto('/');\n### Snapshot\n${Array.from({ length: rows }, (_, n) => `- link "Row ${n}" [ref=e${n}]`).join('\n')}`;
const browse = (rows: number): Exchange => [
  'mcp__web__browser_navigate',
  { url: 'http://localhost:3000/' },
  page(rows),
];
const RUN = [browse(20), ['Bash', { command: 'cat notes.md' }, page(20)], browse(20), browse(2)] as Exchange[];

describe('where the money went', () => {
  test("replies are split by the rules of the tool that gave them, and by no other's", async () => {
    const { first, agent } = await imported({ 'log.jsonl': session(RUN) });
    expect(first).toMatchObject({ driver: 'playwright-mcp', snapshots: { count: 3, nodes: 42 } });
    expect(first.parts.code).toBeGreaterThan(0);
    expect(first.parts.other).toBeGreaterThan(200);
    expect(agent.tools.map(({ tool, calls }) => [tool, calls])).toEqual([
      ['mcp__web__browser_navigate', 3],
      ['Bash: cat', 1],
    ]);
  });

  test('a reply is paid for when new, and again on each later turn', async () => {
    const { agent } = await imported({ 'log.jsonl': session(RUN) });
    expect(agent.dearest.map(({ turn }) => turn)).toEqual([1, 2, 3, 4]);
    const { tokens, usd } = agent.dearest[0]!;
    expect(usd).toBeCloseTo((tokens * (3.75 + 3 * 0.3)) / 1e6, 9);
    const estimated = agent.estimatedGrowth.reduce<number>((all, each) => all + (each ?? 0), 0);
    expect(agent.others.unexplained.tokens).toBe(4 * 500 - estimated);
  });

  test('the sources add up to the bill, whatever the usage', () => {
    const size = fc.nat(150_000);
    const turn = fc.record({
      model: fc.constant(0),
      subagent: fc.constantFrom(undefined, 1),
      cut: fc.constantFrom(false, false, true),
      text: fc.nat(500),
      usage: fc.record({ input: size, cacheWrite: size, cacheWrite1h: fc.constant(0), cacheRead: size, output: size }),
      calls: fc.array(fc.record({ call: fc.nat(1), request: fc.nat(99), reply: size }), { maxLength: 2 }),
    });
    const run = {
      host: 'api',
      models: [{ id: 'claude-sonnet-4-5', provider: 'anthropic' }],
      tools: ['a', 'b'],
      notes: [],
    };
    const property = fc.property(fc.array(turn), (turns) => {
      const { bill, spending } = agentRound({ ...run, turns }, [], [], new Date('2026-01-01'));
      const total = (shares: { usd: number }[]) => shares.reduce((all, { usd }) => all + usd, 0);
      expect(total([...spending.tools, ...Object.values(spending.others)])).toBeCloseTo(bill.usd, 6);
      expect(total(Object.values(spending.parts))).toBeCloseTo(total(spending.tools), 6);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('a long transcript', () => {
  test('keeps no more text than there is room for', async () => {
    const { path } = workspace({ 'log.jsonl': session(Array.from({ length: 50 }, () => browse(20))) });
    const importing = {
      catalog: loadCatalog(),
      dialects: loadDialects([], testContext({})),
      meter: REFERENCE_METER,
      secrets: testContext().secrets,
      signal: new AbortController().signal,
    };
    const {
      runs: [run],
    } = await importTranscripts([path('log.jsonl')], {
      ...importing,
      limits: { characters: 2000, calls: 99 },
    });
    expect(run?.trial.calls).toHaveLength(4);
  });

  test('has the figures that it would have had whole', async () => {
    const small = await imported({ 'log.jsonl': session([browse(2)]) });
    const count = KEEP_LIMITS.calls + 40;
    const { first, warnings } = await imported({
      'log.jsonl': session(Array.from({ length: count }, () => browse(2))),
    });
    const times = (figures: object) =>
      Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, value * count]));
    const { tokens, parts, snapshots } = small.first;
    expect(first).toMatchObject({
      calls: count,
      tokens: times(tokens),
      parts: times(parts),
      snapshots: times(snapshots),
    });
    expect(warnings).toContain('kept as one sum');
  });
});

describe('an ordinary recording', () => {
  test('report rebuilds it byte for byte, and prices it again', async () => {
    const { toolmeter, read, path } = await imported({ 'log.jsonl': session(RUN) });
    await toolmeter(['report', 'run', '--out', 'again']);
    expect(readdirSync(path('again'))).toContain('agents.svg');
    for (const name of readdirSync(path('again'))) expect(read(`again/${name}`)).toBe(read(`run/${name}`));
    await toolmeter(['report', 'run', '--out', 'other', '--model', 'gpt-5']);
    const [before, after] = ['run', 'other'].map((run) => JSON.parse(read(`${run}/summary.json`)).results[0].bills);
    expect(after).toEqual([before[0], expect.objectContaining({ model: 'gpt-5' })]);
  });

  test("the gate blames the part that grew, and holds the provider's bill to a budget", async () => {
    const { toolmeter, write } = await imported({ 'log.jsonl': session(RUN) });
    expect((await toolmeter(['gate', 'run', '--baseline', 'run'])).code).toBe(0);
    write('later/log.jsonl', session([...RUN.slice(0, 3), browse(30)]));
    await toolmeter(['import', 'later/log.jsonl', '--out', 'grown']);
    const { code, stdout } = await toolmeter(['gate', 'grown', '--baseline', 'run', '--json']);
    expect([code, JSON.parse(stdout).causes[0].part]).toEqual([1, 'snapshot']);
    write('toolmeter.yaml', { gate: { budgets: { usd: 0.01 } } });
    expect((await toolmeter(['gate', 'run'])).stdout).toContain('Over the budget "usd"');
  });

  test('two files of one name stay two runs', async () => {
    const { results } = await imported({ 'a/log.jsonl': session(RUN), 'b/log.jsonl': session([]) }, 'b/log.jsonl');
    expect(results.map(({ scenario, calls }) => [scenario, calls])).toEqual([
      ['log', 4],
      ['log#2', 0],
    ]);
  });

  test("runs of different models have only their provider's bills", async () => {
    const files = { 'a.jsonl': session(RUN), 'b.jsonl': session(RUN).replaceAll('sonnet-4-5-20250929', 'opus-4-5') };
    const { results } = await imported(files, 'b.jsonl');
    expect(results.map(({ bills }) => bills.map(({ model }) => model))).toEqual([
      ['claude-sonnet-4-5-20250929'],
      ['claude-opus-4-5'],
    ]);
  });

  test('hostile text stays text', async () => {
    const name = 'x`|<img src=x>[a](b)\n# \u001b[31m';
    const { read, stdout } = await imported({ 'log.jsonl': session([[name, { name }, '</script><script>1']]) });
    expect(read('run/report.md')).not.toMatch(/<img|[^\\]\[a\]\(b\)|^# (?!What real agents spent)/m);
    expect(read('run/report.html')).not.toMatch(/<img|<script>1/);
    expect(stdout).not.toContain('\u001b');
  });

  test('the stored sample still reads', async () => {
    const { toolmeter, read } = workspace();
    await toolmeter(['report', shippedPath('test', 'samples', 'import-recording-1.jsonl'), '--out', 'run']);
    expect(JSON.parse(read('run/summary.json')).results[0]).toMatchObject({
      calls: 2,
      bills: [{ turns: 3, cacheWrite: 11_000 }],
    });
  });
});

test.each([
  ['missing.jsonl', 'missing.jsonl: there is no such file.'],
  ['folder', 'There is no transcript with usage in'],
  ['empty.jsonl', 'the file is empty'],
  ['other.jsonl', 'no line is a message of Claude Code, Codex, Gemini CLI, opencode, Copilot CLI or pi'],
  ['prompt.jsonl', "no turn in it has the provider's usage"],
  ['broken.gz', 'the gzip data is damaged'],
])('%s is refused, and nothing is written', async (name, message) => {
  const { toolmeter, dir } = workspace({
    'folder/x': '',
    'empty.jsonl': '\n',
    'other.jsonl': '{"a":1}\nhello',
    'prompt.jsonl': session([]).split('\n')[0]!,
    'broken.gz': Buffer.from('1f8b0800000000000003ffffffffffff', 'hex'),
  });
  expect(await toolmeter(['import', name])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(dir)).not.toContain('reports');
});

describe('a command line', () => {
  test('gives back the words that were quoted into it', () => {
    const word = fc.string({ unit: fc.constantFrom(...'a #$\'"\\\n*;&|(){}`!é'.split('')), minLength: 1 });
    const property = fc.property(fc.array(word, { minLength: 1 }), (words) => {
      expect(commandsIn(words.map(shellWord).join(' '))).toEqual([{ words }]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('is split where a shell would split it, with nothing expanded', () => {
    expect(commandsIn('a http://x/#top $HOME "${x.y}" # note\nb **/c && d')).toEqual([
      { words: ['a', 'http://x/#top', '$HOME', '${x.y}'], operator: ';' },
      { words: ['b', '**/c'], operator: '&&' },
      { words: ['d'] },
    ]);
    expect(commandsIn('a "never closed')).toBeUndefined();
  });
});
