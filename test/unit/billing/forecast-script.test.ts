import { execa } from 'execa';
import { expect, test } from 'vitest';
import { shippedCatalogData } from '../../../src/spec/catalog/load.js';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

test('npm run forecast prices a path as the constants say, and a bad line spares the rest', async () => {
  const row = {
    cell: 'a',
    model: 'claude-sonnet-4-6',
    toolKind: 'cli',
    setup: { firstRequest: 30_000, warmTokens: 10_000, cache: '1h' },
  };
  const floor = { calls: [{ output: 100, history: 500, spilled: true }] };
  const lines = [
    { ...row, floor: null },
    { ...row, floor, toolKind: 'shell' },
    { ...row, floor },
  ].map((line) => JSON.stringify(line));
  const { dir } = workspace({ 'cells.jsonl': lines.join('\n') });
  const options = { cwd: shippedPath(), env: { INIT_CWD: dir }, reject: false };
  const { stdout, stderr, exitCode } = await execa(
    process.execPath,
    ['--import', 'tsx', 'scripts/forecast.ts', 'cells.jsonl'],
    options,
  );

  const habits = shippedCatalogData().forecast.habits;
  const extra = habits.extraCalls + habits.readsOfLongReply;
  const turns = (1 + extra) * habits.turnsPerCall;
  const history = 500 + extra * habits.extraCallHistory + turns * habits.prosePerTurn;
  const output = 100 + extra * habits.extraCallOutput + (turns + 1) * habits.prosePerTurn + habits.answer;
  const read = 10_000 + 30_000 + (turns - 1) * (30_000 + history / 2);
  const usd = ((20_000 + history) * 6 + read * 0.3 + output * 15) / 1e6;
  expect(JSON.parse(stdout)).toEqual({
    cell: 'a',
    usd: expect.closeTo(usd, 4),
    low: expect.closeTo(usd / habits.spread, 4),
    high: expect.closeTo(usd * habits.spread, 4),
  });
  expect(stderr).toMatch(/a has no shortest path[^]*cells.jsonl:2: [^]*toolKind/);
  expect(exitCode).toBe(2);
});
