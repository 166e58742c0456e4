/** The forecast's constants, counted from real runs. Only the two spreads come from dollars. */

import { join } from 'node:path';
import { mean, quantile } from 'simple-statistics';
import * as z from 'zod';
import type { Approach } from '../../src/analysis/price/forecast.js';
import { groupBy, sum } from '../../src/base/lists.js';
import type { Habits } from '../../src/spec/catalog/forecast.js';
import { readLines } from '../accuracy/data.js';
import { approachOf, cellSchema, forecastCell, type PathCell } from './cells.js';

/** A day on which the prices were those of the data. */
export const PRICED_AT = new Date('2026-04-01');
const RANGE = 0.8;

const size = z.object({ output: z.number(), history: z.number() });
const runSchema = z.object({
  cell: z.string().nullish(),
  host: z.string(),
  complete: z.boolean(),
  totals: z.object({ output: z.number() }).nullish(),
  turns: z.array(
    z.object({
      subagent: z.unknown().optional(),
      text: z.object({ model: z.number() }),
      calls: z.array(size.extend({ role: z.string() })),
    }),
  ),
});
const scoredCell = cellSchema.extend({
  suite: z.string(),
  task: z.string(),
  batch: z.string(),
  scored: z.literal(true),
  real: z.object({ meanUsd: z.number(), meanUsdAfterFirst: z.number() }),
  floor: cellSchema.shape.floor.unwrap().extend({ usdShipped: z.number() }),
});
export type RealCell = z.infer<typeof scoredCell> & { runs: z.infer<typeof runSchema>[] };

export function readRealCells(dir: string): RealCell[] {
  const runs = readLines(join(dir, 'agent-runs', 'agent-runs.jsonl.gz'), runSchema).filter(({ complete }) => complete);
  const byCell = groupBy(runs, ({ cell }) => cell ?? '');
  const cells = readLines(
    join(dir, 'agent-runs', 'cells.jsonl.gz'),
    z.union([scoredCell, z.object({ scored: z.literal(false) })]),
  );
  return cells.flatMap((cell) => (cell.scored ? { ...cell, runs: byCell.get(cell.cell) ?? [] } : []));
}

export function withoutSetup<Cell extends PathCell>(cell: Cell): Cell {
  return { ...cell, setup: { shippedFirstRequest: cell.setup?.shippedFirstRequest } };
}

type Counted =
  | 'runs'
  | 'turns'
  | 'turnsWithCalls'
  | 'calls'
  | 'pathCalls'
  | 'reads'
  | 'extraCalls'
  | 'extraCallsAndReads'
  | 'extraOutput'
  | 'extraHistory'
  | 'answer'
  | 'prose'
  | 'savedLast'
  | 'savedEarlier';
type Counts = Record<Counted, number> & { approach: Approach };

/** One run, beside its cell's shortest path. */
function countsOf(cell: RealCell, run: RealCell['runs'][number]): Counts {
  const turns = run.turns.filter(({ subagent }) => !subagent);
  const calls = turns.flatMap((turn) => turn.calls);
  const path = cell.floor.calls;
  const total = (all: z.infer<typeof size>[], key: 'output' | 'history'): number => sum(all.map((call) => call[key]));
  const answer = turns.at(-1)?.text.model ?? 0;
  const reads = calls.filter(({ role }) => role === 'spill').length;
  const savedLast = Number(!!path.at(-1)?.spilled);
  return {
    approach: approachOf(cell),
    runs: 1,
    turns: turns.length,
    turnsWithCalls: turns.length - 1,
    calls: calls.length,
    pathCalls: path.length,
    reads,
    extraCalls: calls.length - path.length - reads,
    extraCallsAndReads: calls.length - path.length,
    extraOutput: total(calls, 'output') - total(path, 'output'),
    extraHistory: total(calls, 'history') - total(path, 'history'),
    answer,
    prose: (run.totals?.output ?? 0) - total(calls, 'output') - answer,
    savedLast,
    savedEarlier: path.filter(({ spilled }) => spilled).length - savedLast,
  };
}

function ratio(runs: Counts[], of: Counted, per: Counted): number {
  return sum(runs.map((run) => run[of])) / sum(runs.map((run) => run[per]));
}

/** Least squares of a run's reads on the two kinds of saved reply. */
function readsOf(runs: Counts[]): [last: number, earlier: number] {
  const dot = (a: Counted, b: Counted): number => sum(runs.map((run) => run[a] * run[b]));
  const solve = (own: Counted, other: Counted): number =>
    (dot(own, 'reads') * dot(other, other) - dot(other, 'reads') * dot(own, other)) /
    (dot(own, own) * dot(other, other) - dot(own, other) ** 2);
  return [solve('savedLast', 'savedEarlier'), solve('savedEarlier', 'savedLast')];
}

export function countHabits(cells: RealCell[]): Habits {
  const runs = cells.flatMap((cell) => cell.runs.map((run) => countsOf(cell, run)));
  const by = (approach: Approach): Counts[] => runs.filter((run) => run.approach === approach);
  const [readsOfLastReply, readsOfEarlierReply] = readsOf(runs);
  const counted = {
    extraCalls: ratio(by('discovery'), 'extraCalls', 'pathCalls'),
    extraCallsWithDefinitions: ratio(by('definitions'), 'extraCalls', 'pathCalls'),
    extraScripts: ratio(by('scripts'), 'extraCalls', 'runs'),
    readsOfLastReply,
    readsOfEarlierReply,
    extraCallOutput: ratio(runs, 'extraOutput', 'extraCallsAndReads'),
    extraCallHistory: ratio(runs, 'extraHistory', 'extraCallsAndReads'),
    turnsPerCall: ratio(runs, 'turnsWithCalls', 'calls'),
    prosePerTurn: ratio(runs, 'prose', 'turns'),
    answer: mean(runs.map(({ answer }) => answer)),
    spread: 1,
    spreadWithoutSetup: 1,
  };
  const spreadOver = (all: RealCell[]): number => {
    const ratios = all.map((cell) => forecastCell(cell, PRICED_AT, counted).usd / cell.real.meanUsd);
    return quantile(
      ratios.map((each) => Math.max(each, 1 / each)),
      RANGE,
    );
  };
  const habits = { ...counted, spread: spreadOver(cells), spreadWithoutSetup: spreadOver(cells.map(withoutSetup)) };
  return Object.fromEntries(
    Object.entries(habits).map(([name, value]) => [name, Number(value.toPrecision(3))]),
  ) as Habits;
}
