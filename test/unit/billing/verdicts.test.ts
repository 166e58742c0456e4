/** What the report and the gate say when a bill is a range, has no price, or rests on a guess. */
import { expect, it } from 'vitest';
import { analyse } from '../../../src/analysis/analyse.js';
import { judge } from '../../../src/analysis/gate/judge.js';
import { mergeRecordings } from '../../../src/recording/merge.js';
import { reportFiles } from '../../../src/report/files.js';
import { toTerminal } from '../../../src/report/render/terminal.js';
import { digestBlocks } from '../../../src/report/report.js';
import { verdictBlocks } from '../../../src/report/sections/gate.js';
import type { CatalogOverrides } from '../../../src/spec/catalog/catalog.js';
import { loadCatalog, shippedCatalogData } from '../../../src/spec/catalog/load.js';
import { readRecording } from '../../../src/store/read.js';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

const CORE = shippedPath('reports/core');

const stored = await readRecording(CORE);

/** One round of the committed run, priced again. */
async function priced(model: string, host: string, overrides?: CatalogOverrides) {
  const header = { ...stored.header, pricing: { models: [model], hosts: [host] } };
  const trials = stored.trials.filter(({ round }) => round === 0);
  const analysis = await analyse(mergeRecordings([{ ...stored, header, trials }]), loadCatalog(overrides));
  const { results, choices } = analysis.summary;
  const budget = (usd: number) => {
    const result = judge(analysis, undefined, { budgets: { usd } });
    return { verdict: result.verdict, stdout: toTerminal(verdictBlocks(result, false)) };
  };
  return {
    stdout: toTerminal(digestBlocks(analysis)),
    report: reportFiles(analysis, '')['report.md'],
    bills: results.map(({ bills }) => bills[0]!),
    choice: choices[0]!,
    budget,
  };
}

const setUp = (firstRequest: number, warmTokens: number) => ({ setup: { firstRequest, warmTokens } });
const LONG_SKILL = { hosts: { codex: { added: { skillLoad: 9000 } } } };

it.each([
  ['gpt-5.6-sol', 'codex', undefined, { verdict: 'depends', reason: 'look-up', tool: null }],
  ['gpt-5.6-sol', 'codex', LONG_SKILL, { verdict: 'use', tool: 'playwright-mcp', reason: 'less-upfront' }],
  ['gemini-3.1-pro-preview', 'gemini-cli', undefined, { verdict: 'depends', reason: 'cache' }],
  [
    'gemini-3.1-pro-preview',
    'gemini-cli',
    setUp(11_000, 5500),
    { verdict: 'same', reason: 'context', tool: 'playwright-cli' },
  ],
  ['claude-mythos-preview', 'claude-code', undefined, { verdict: 'none', reason: 'no-price' }],
])('chooses for %s in %s with %j', async (model, host, overrides, expected) => {
  expect((await priced(model, host, overrides)).choice).toMatchObject(expected);
});

it("gives a server's shortest path in code mode as a range", async () => {
  const { stdout, report, bills } = await priced('gpt-5.6-sol', 'codex');
  expect(stdout).toContain('it depends on how the model looks tools up');
  expect(report).toMatch(/playwright-mcp costs \\\$[\d.]+ to \\\$[\d.]+ .*depends on how the model looks/);
  expect(bills.map(({ usd, usdRange }) => usdRange?.[0] === usd)).toEqual(bills.map((_, index) => index % 2 === 0));
});

it('cannot compare a budget that lies inside the range', async () => {
  const { bills, budget } = await priced('gpt-5.6-sol', 'codex');
  const shortest = Math.max(...bills.map(({ usd }) => usd));
  const longest = Math.max(...bills.map(({ usdRange }) => usdRange?.[1] ?? 0));
  expect(budget(shortest - 1e-4).verdict).toBe('regression');
  expect(budget((shortest + longest) / 2).verdict).toBe('cannot-compare');
  expect(budget(longest).verdict).toBe('pass');
});

it('warns of a run that does not fit, and doubts a budget only when the shortest path does not', async () => {
  const full = await priced('claude-sonnet-4-6', 'claude-code', setUp(195_000, 0));
  expect(full.stdout).toContain('does not fit');
  expect(full.choice.verdict).not.toBe('none');
  expect(full.budget(100).verdict).toBe('pass');
  const small = await priced('claude-sonnet-4-6', 'claude-code', { hosts: { 'claude-code': { window: 40_000 } } });
  expect(small.budget(100).verdict).toBe('cannot-compare');
});

it('gives tokens and no dollars for a model with no listed price', async () => {
  const { stdout, report, bills, budget } = await priced('claude-mythos-preview', 'claude-code');
  expect(JSON.parse(JSON.stringify(bills[0]))).toMatchObject({ usd: null, turns: 4 });
  expect(stdout).toContain('cannot be compared in dollars. The model has no listed price.');
  expect(report).not.toMatch(/\$0|NaN|, use /);
  expect(budget(100)).toMatchObject({
    verdict: 'cannot-compare',
    stdout: expect.stringContaining('Set models.claude-mythos-preview.price'),
  });
});

it('says wherever it is used that a profile is a guess', async () => {
  const { stdout, report, bills, budget } = await priced('claude-haiku-4-5', 'claude-code');
  for (const text of [stdout, report, budget(0.001).stdout, budget(100).stdout])
    expect(text).toContain('in claude-code (a guessed profile)');
  expect(report).toMatch(/is a guess, taken from claude-code [\d.]+ with claude-sonnet-4-6/);
  expect(bills[0]?.guess).toBe(true);
  expect((await priced('claude-sonnet-4-6', 'claude-code')).report).not.toContain('guess');
});

it('says how to settle a lead that rests on a warm cache, and never gives the other tool a lead in its details', async () => {
  const unknown = await priced('gemini-3.1-pro-preview', 'gemini-cli');
  expect(unknown.stdout).toMatch(
    /depends on your cache\. Use .* if your sessions start with an empty cache,.*give your setup/,
  );
  const known = await priced('gemini-3.1-pro-preview', 'gemini-cli', setUp(11_000, 5500));
  expect(known.report).toContain('the set-up in toolmeter.yaml: a first request of 11,000 tokens');
  // The CLI has the lower shortest path here.
  expect(known.report).toContain('The forecast for playwright-mcp is lower all the same');
  expect(known.report).not.toMatch(/would cancel that lead|\d turns? \|/);
});

it('quotes the error of the forecast beside it, and only where that was measured', async () => {
  const errors = shippedCatalogData()
    .forecast.checked.slice(0, 2)
    .map(({ addedMedian }) => Math.round(addedMedian));
  const claimsIn = async (...args: Parameters<typeof priced>) =>
    (await priced(...args)).report!.match(/\d+ to \d+% off|The range held|not been compared/g);
  const known = setUp(30_000, 0);
  const off = `${Math.min(...errors)} to ${Math.max(...errors)}% off`;
  expect(await claimsIn('claude-sonnet-4-6', 'claude-code')).toEqual([off]);
  expect(await claimsIn('claude-sonnet-4-6', 'claude-code', known)).toEqual(
    expect.arrayContaining([off, 'The range held']),
  );
  expect(await claimsIn('claude-opus-5', 'claude-code', known)).toEqual(['not been compared']);
  expect(await claimsIn('claude-sonnet-4-6', 'opencode')).toEqual(['not been compared']);
});

it("says beside a figure that its price is a reseller's, unless the user gave one", async () => {
  const { stdout, bills } = await priced('claude-opus-5-6', 'claude-code');
  expect(stdout).toContain("claude-opus-5-6 in claude-code (a reseller's price)");
  expect(bills[0]?.reseller).toBe('OpenRouter');
  const own = { models: { 'claude-opus-5-6': { price: { input: 4, cacheRead: 0.2 } } } };
  expect((await priced('claude-opus-5-6', 'claude-code', own)).stdout).not.toContain('reseller');
});

it('gives the flags that the tasks need together', async () => {
  const { stdout, choice } = await priced('claude-sonnet-4-6', 'claude-code');
  expect(choice.flags).toEqual({ 'playwright-mcp': ['--caps=network,storage'] });
  expect(stdout).toContain('start playwright-mcp with --caps=network,storage.');
});

it("reads the set-up from a transcript's first turn", async () => {
  const usage = {
    input_tokens: 5,
    cache_read_input_tokens: 9000,
    cache_creation_input_tokens: 20_000,
    cache_creation: { ephemeral_1h_input_tokens: 20_000 },
  };
  const turn = (id: string, more = {}) =>
    JSON.stringify({
      type: 'assistant',
      message: { id, model: 'claude-sonnet-4-6', content: 'Hi', usage: { ...usage, ...more } },
    });
  const files = {
    'toolmeter.yaml': { setup: { from: 'log.jsonl' } },
    'log.jsonl': `${turn('a')}\n${turn('b', { input_tokens: 900 })}\n`,
  };
  const { toolmeter, read } = workspace(files);
  await toolmeter(['report', CORE, '--out', 'run', '--host', 'claude-code']);
  const report = read('run/report.md');
  const [{ bills }] = JSON.parse(read('run/summary.json')).results;
  expect(report).toMatch(
    /your transcript or live run: a first request of 29,005 tokens before the tool, with 9,000 .* one-hour/,
  );
  expect(Object.keys(bills[0]?.forecast ?? {})).toEqual(['usd', 'low', 'high', 'marginalUsd', 'addedUsd']);
});

it.each([
  [{ from: 'gone.jsonl' }, /^setup.from: .*gone.jsonl: there is no such file/],
  [{ firstRequest: 10, warmTokens: 11 }, /is a part of firstRequest/],
])('refuses the set-up %j', async (setup, cause) => {
  const ran = await workspace({ 'toolmeter.yaml': { setup } }).toolmeter(['report', CORE, '--out', 'run']);
  expect(ran).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
});

it('counts a dropped picture against a tool only in a task that must see it', async () => {
  const { stdout } = await priced('claude-sonnet-4-6', 'copilot');
  expect(stdout).toMatch(/playwright-mcp and playwright-cli would not work here in visual-check: copilot drops images/);
  expect(stdout).toMatch(/playwright-cli .* for 3 tasks[^]*playwright-mcp .* for 3 tasks/);
});
