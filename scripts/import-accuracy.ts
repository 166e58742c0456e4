/**
 * Checks `toolmeter import` against real transcripts, and prints the table in docs/agents.md.
 * Usage: tsx scripts/import-accuracy.ts DATA_DIR. Exits with 1 on a miss.
 */

import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { markdownTable } from 'markdown-table';
import { median } from 'simple-statistics';
import { z } from 'zod';
import type { Cell } from '../src/analysis/cell.js';
import { percent } from '../src/base/numbers.js';
import { main } from '../src/commands/main.js';
import { measureStored } from '../src/commands/run/stored.js';
import { textOf } from '../src/wire/message.js';

const LONG_RESULT = 2000;
const TARGET = 0.05;
/** In most of this run's turns the host added text that no line shows. */
const WITH_HIDDEN_TEXT = 'playwright-mcp.jsonl.gz';
const CLASSES = ['input', 'cacheWrite', 'cacheRead', 'output'] as const;

const expectedRun = z.object({
  apiTurns: z.number(),
  toolCalls: z.number(),
  usage: z.record(z.enum(CLASSES), z.number()),
});
const expectedFile = z.object({ files: z.record(z.string(), expectedRun) });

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

function usageMisses({ agent }: Cell, { usage, apiTurns, toolCalls }: z.infer<typeof expectedRun>): string[] {
  const pairs = [
    ...CLASSES.map((name) => [name, agent?.bill[name], usage[name]] as const),
    ['turns', agent?.bill.turns, apiTurns],
    ['calls', agent?.calls, toolCalls],
  ];
  return pairs
    .filter(([, got, wanted]) => got !== wanted)
    .map(([name, got, wanted]) => `${name} is ${got}, not ${wanted}`);
}

/** For each turn but the last: how far our estimate is from the growth that the provider counted. */
function growthErrors({ agent, trial }: Cell): { error: number; isLong: boolean }[] {
  return (agent?.spending.turns ?? []).flatMap(({ growth, estimate = 0 }, index) => {
    const lengths = agent?.run.turns[index - 1]?.calls.map(({ call }) => textOf(trial.calls[call]?.reply ?? []).length);
    const isLong = (lengths ?? []).some((length) => length > LONG_RESULT);
    return growth ? [{ error: Math.abs(estimate - growth) / growth, isLong }] : [];
  });
}

function row(name: string, errors: number[]): string[] {
  return [name, String(errors.length), percent(median(errors)), percent(Math.max(...errors))];
}

const folder = resolve(process.argv[2] ?? '', 'transcripts');
if (!existsSync(join(folder, 'expected.json'))) {
  console.error(`There is no ${join(folder, 'expected.json')}. Give the data folder that docs/accuracy.md describes.`);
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
if (misses.length === 0) console.log(`The usage of all ${Object.keys(files).length} runs equals the provider's.\n`);

const errors = (hidden: boolean, longOnly: boolean): number[] =>
  turns.filter((turn) => turn.hidden === hidden && (turn.isLong || !longOnly)).map(({ error }) => error);
const rows = [
  row('Runs without hidden text, results over 2,000 characters', errors(false, true)),
  row('Runs without hidden text, every turn', errors(false, false)),
  row('The run with hidden text, results over 2,000 characters', errors(true, true)),
  row('The run with hidden text, every turn', errors(true, false)),
];
const head = ['Growth of the context', 'Turns', 'Median error', 'Worst'];
console.log(markdownTable([head, ...rows], { align: ['l', 'r', 'r', 'r'], alignDelimiters: false }));
if (median(errors(false, true)) > TARGET) misses.push(`The median error on long results is over ${percent(TARGET)}.`);
for (const miss of misses) console.error(miss);
process.exitCode = misses.length > 0 ? 1 : 0;
