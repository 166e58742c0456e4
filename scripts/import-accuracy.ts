/**
 * Checks `toolmeter import` against real transcripts, and prints the table in docs/internals/agents.md.
 * Usage: tsx scripts/import-accuracy.ts DATA_DIR. Exits with 1 on a miss.
 */

import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { markdownTable } from 'markdown-table';
import { median } from 'simple-statistics';
import { z } from 'zod';
import type { Cell } from '../src/analysis/cell.js';
import { sum } from '../src/base/lists.js';
import { percent } from '../src/base/numbers.js';
import { main } from '../src/commands/main.js';
import { measureStored } from '../src/store/runs.js';
import { textOf } from '../src/wire/message.js';

const LONG_RESULT = 2000;
const TARGET = 0.05;
/** In most of this run's turns the host added text that no line shows. */
const WITH_HIDDEN_TEXT = 'playwright-mcp.jsonl.gz';
const CLASSES = ['input', 'cacheWrite', 'cacheRead', 'output'] as const;

const expectedRun = z.object({
  apiTurns: z.number(),
  toolCalls: z.number().optional(),
  failedCalls: z.number().optional(),
  status: z.string().optional(),
  listUsd: z.number().optional(),
  usage: z.record(z.enum(CLASSES), z.number().nullable()),
});
/** Its `usage` is that of the main conversation, and a bill also has the side calls in `modelUsage`. */
const expectedStream = expectedRun
  .extend({ resultRecord: z.object({ modelUsage: z.record(z.string(), z.record(z.string(), z.number())) }) })
  .transform(({ resultRecord: { modelUsage }, ...run }) => {
    const total = (key: string): number => sum(Object.values(modelUsage).map((counts) => counts[key] ?? 0));
    const usage = {
      input: total('inputTokens'),
      cacheWrite: total('cacheCreationInputTokens'),
      cacheRead: total('cacheReadInputTokens'),
      output: total('outputTokens'),
    };
    return { ...run, usage };
  });
const expectedFile = z.object({ files: z.record(z.string(), expectedStream) });

async function imported(file: string): Promise<Cell> {
  const out = mkdtempSync(join(tmpdir(), 'toolmeter-import-'));
  try {
    const io = { stdout: () => {}, stderr: console.error, cwd: out, env: process.env };
    const code = await main(['import', file, '--out', out], { ...io, signal: new AbortController().signal });
    if (code !== 0) throw new Error(`${file} was not imported.`);
    return (await measureStored([out])).cells[0] as Cell;
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

function usageMisses({ agent, trial }: Cell, expected: z.infer<typeof expectedRun>): string[] {
  const { usage, apiTurns, toolCalls, failedCalls, status, listUsd } = expected;
  const pairs = [
    ...CLASSES.map((name) => [name, agent?.bill[name], usage[name]] as const),
    ['turns', agent?.bill.turns, apiTurns],
    ['calls', agent?.calls, toolCalls],
    ['failed calls', trial.calls.filter(({ isError }) => isError).length, failedCalls],
    ['passed', trial.status === 'passed', status && status === 'passed'],
    ['dollars', agent?.bill.usd.toFixed(5), listUsd?.toFixed(5)],
  ];
  return pairs
    .filter(([, got, wanted]) => got !== (wanted ?? got))
    .map(([name, got, wanted]) => `${name} is ${got}, not ${wanted}`);
}

/** For each turn but the last: how far our estimate is from the growth that the provider counted. */
function growthErrors({ agent, trial }: Cell): { error: number; isLong: boolean }[] {
  return (agent?.spending.turns ?? []).flatMap(({ growth, estimate = 0 }, index) => {
    const lengths = agent?.run.turns[index - 1]?.calls.map(({ call }) => textOf(trial.calls[call]?.reply ?? []).length);
    const isLong = (lengths ?? []).some((length) => length > LONG_RESULT);
    // The definitions that a search loaded are taken from the growth, so that turn has no estimate to check.
    return growth && trial.agent?.turns[index - 1]?.search === undefined
      ? [{ error: Math.abs(estimate - growth) / growth, isLong }]
      : [];
  });
}

function row(name: string, errors: number[]): string[] {
  return [name, String(errors.length), percent(median(errors)), percent(Math.max(...errors))];
}

const folder = resolve(process.argv[2] ?? '', 'transcripts');
if (!existsSync(join(folder, 'expected.json'))) {
  console.error(
    `There is no ${join(folder, 'expected.json')}. Give the data folder that docs/internals/accuracy.md describes.`,
  );
  process.exit(2);
}
const { files } = expectedFile.parse(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')));
const misses: string[] = [];
const turns: { error: number; isLong: boolean; hidden: boolean }[] = [];
for (const [name, expected] of Object.entries(files)) {
  const cell = await imported(join(folder, name));
  misses.push(...usageMisses(cell, expected).map((miss) => `${name}: ${miss}.`));
  turns.push(...growthErrors(cell).map((turn) => ({ ...turn, hidden: name === WITH_HIDDEN_TEXT })));
}
const hard = resolve(process.argv[2] ?? '', 'agent-runs', 'transcripts');
const hardFiles = z
  .record(z.string(), expectedRun)
  .parse(JSON.parse(readFileSync(join(hard, 'expected.json'), 'utf8')));
const thinking: number[] = [];
for (const [name, expected] of Object.entries(hardFiles)) {
  const cell = await imported(join(hard, name));
  misses.push(...usageMisses(cell, expected).map((miss) => `${name}: ${miss}.`));
  if (cell.trial.agent?.turns.some(({ hiddenThinking }) => hiddenThinking))
    thinking.push(...growthErrors(cell).map(({ error }) => error));
}
if (misses.length === 0)
  console.log(`The usage of all ${Object.keys({ ...files, ...hardFiles }).length} runs equals the provider's.\n`);

const errors = (hidden: boolean, longOnly: boolean): number[] =>
  turns.filter((turn) => turn.hidden === hidden && (turn.isLong || !longOnly)).map(({ error }) => error);
const rows = [
  row('Runs without hidden text, results over 2,000 characters', errors(false, true)),
  row('Runs without hidden text, every turn', errors(false, false)),
  row('The run with hidden text, results over 2,000 characters', errors(true, true)),
  row('The run with hidden text, every turn', errors(true, false)),
  row('A log with hidden thinking, every turn', thinking),
];
const head = ['Growth of the context', 'Turns', 'Median error', 'Worst'];
console.log(markdownTable([head, ...rows], { align: ['l', 'r', 'r', 'r'], alignDelimiters: false }));
if (median(errors(false, true)) > TARGET) misses.push(`The median error on long results is over ${percent(TARGET)}.`);
for (const miss of misses) console.error(miss);
process.exitCode = misses.length > 0 ? 1 : 0;
