/** What the report and the gate say when a bill is a range, has no price, or rests on a guess. */
import { expect, it } from 'vitest';
import type { Summary } from '../../../src/analysis/summary.js';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

async function priced(model: string, host: string, files = {}) {
  const { toolmeter, read, write } = workspace(files);
  const flags = ['--model', model, '--host', host];
  const { stdout } = await toolmeter(['report', shippedPath('reports/core'), '--out', 'run', ...flags]);
  const bills = (JSON.parse(read('run/summary.json')) as Summary).results.map((result) => result.bills[0]!);
  const budget = (usd: number) => {
    write('budget.yaml', { gate: { budgets: { usd } } });
    return toolmeter(['gate', shippedPath('reports/core'), '--config', 'budget.yaml', ...flags]);
  };
  return { stdout, report: read('run/report.md'), bills, budget };
}

it('calls a ranking that flips between the look-ups too close to call', async () => {
  const { stdout, bills } = await priced('gpt-5.6-sol', 'codex');
  expect(stdout).toMatch(/too close to call: playwright-mcp costs \$[\d.]+ to \$[\d.]+ per 1,000 runs/);
  expect(stdout).not.toContain('lowest bill');
  expect(bills.map(({ usd, usdRange }) => usdRange?.[0] === usd)).toEqual([
    true,
    false,
    true,
    false,
    true,
    false,
    true,
    false,
  ]);
});

it('names a winner when it leads under every look-up', async () => {
  const { stdout } = await priced('gpt-5.6-sol', 'codex', {
    'toolmeter.yaml': { hosts: { codex: { added: { skillLoad: 9000 } } } },
  });
  expect(stdout).toMatch(/playwright-mcp has the lowest bill: \$[\d.]+ to \$/);
});

it('cannot compare a budget that lies inside the range', async () => {
  const { bills, budget } = await priced('gpt-5.6-sol', 'codex');
  const [shortest, longest] = [
    Math.max(...bills.map(({ usd }) => usd)),
    Math.max(...bills.map(({ usdRange }) => usdRange?.[1] ?? 0)),
  ];
  expect(longest).toBeGreaterThan(shortest);
  const codes = [await budget(shortest - 1e-4), await budget((shortest + longest) / 2), await budget(longest)].map(
    ({ code }) => code,
  );
  expect(codes).toEqual([1, 3, 0]);
});

it('gives tokens and no dollars for a model with no listed price', async () => {
  const { stdout, report, bills, budget } = await priced('gpt-6.3-astra', 'codex');
  expect(bills[0]).toMatchObject({ usd: null, turns: 4 });
  expect(stdout).toContain('there is no listed price, so bills are not ranked');
  expect(report).not.toMatch(/\$0|NaN|lowest bill/);
  expect(await budget(100)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Set models.gpt-6.3-astra.price'),
  });
});

it('says wherever it is used that a profile is a guess', async () => {
  const { stdout, report, bills, budget } = await priced('claude-haiku-4-5', 'claude-code');
  for (const text of [stdout, report, (await budget(0.001)).stdout, (await budget(100)).stdout])
    expect(text).toContain('in claude-code (a guessed profile)');
  expect(report).toMatch(/is a guess, taken from claude-code [\d.]+ with claude-sonnet-4-6/);
  expect(bills[0]?.guess).toBe(true);
  expect((await priced('claude-sonnet-4-6', 'claude-code')).report).not.toContain('guess');
});
