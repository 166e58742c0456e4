/** Drivers side by side. Two are compared only over scenarios that both passed. */
import { groupBy, recordOf, sum } from '../base/lists.js';
import { CALL_COLUMNS } from '../recording/call.js';
import type { Cell } from './cell.js';
import { type Difference, pairedDifference } from './count/latency.js';
import type { Tokens } from './count/trial.js';

export const COLUMNS = ['upfront', ...CALL_COLUMNS] as const;

export interface DriverTotals {
  label: string;
  cells: Cell[];
  tokens: Tokens;
  /** The latency of each round in milliseconds, summed over the scenarios. */
  latencies: number[];
  startups: number[];
}

export function byScenario(cells: Cell[]): Map<string, Cell[]> {
  return groupBy(cells, ({ scenario }) => scenario.name);
}

export function byDriver(cells: Cell[]): Map<string, Cell[]> {
  return groupBy(cells, ({ driver }) => driver.label);
}

function sumByRound(series: number[][]): number[] {
  const rounds = series.length > 0 ? Math.min(...series.map(({ length }) => length)) : 0;
  return Array.from({ length: rounds }, (_, round) => sum(series.map((times) => times[round] ?? 0)));
}

export function totalsOf(label: string, cells: Cell[]): DriverTotals {
  return {
    label,
    cells,
    tokens: recordOf([...COLUMNS, 'total'], (column) => sum(cells.map(({ tokens }) => tokens[column]))),
    latencies: sumByRound(cells.map(({ latencies }) => latencies)),
    startups: sumByRound(cells.map(({ startups }) => startups)),
  };
}

/** The cell passed, on the same pages as the other drivers. */
export function isComparable({ ranked, pageDifference }: Cell): boolean {
  return ranked && !pageDifference;
}

/** How many runs of a cell's scenario are summed. */
export type Weight = (cell: Cell) => number;

/** A cell that was not measured is no shortcoming of its tool. */
export function missesIn(cells: Cell[]): Cell[] {
  return cells.filter(({ status }) => status === 'failed' || status === 'unsupported');
}

export function sharedWith(cells: Cell[], others: Cell[]): Cell[] {
  const scenarios = new Set(others.filter(isComparable).map(({ scenario }) => scenario));
  return cells.filter((cell) => isComparable(cell) && scenarios.has(cell.scenario));
}

/**
 * The drivers that can do the most, over the scenarios that they all passed, with the fewest tokens first. A weaker one
 * is left out, so that it does not narrow the comparison of the others.
 */
export function rankDrivers(cells: Cell[], weightOf: Weight = () => 1): DriverTotals[] {
  const weight = (some: Cell[]): number => sum(some.map(weightOf));
  const drivers = [...byDriver(cells)]
    .map(([label, own]) => ({ label, misses: missesIn(own), passed: own.filter(isComparable) }))
    .filter(({ passed }) => passed.length > 0)
    .sort(
      (a, b) =>
        weight(b.passed) - weight(a.passed) ||
        weight(a.misses) - weight(b.misses) ||
        a.label.localeCompare(b.label, 'en'),
    );
  const [best] = drivers;
  if (!best) return [];
  let common = best.passed;
  const doable = new Set(common.map(({ scenario }) => scenario));
  const ablest = drivers.filter(({ misses, passed }) => {
    const narrowed = sharedWith(common, passed);
    // One that was not measured on a few scenarios may still join.
    const joins = !misses.some(({ scenario }) => doable.has(scenario)) && 2 * weight(narrowed) > weight(best.passed);
    if (joins) common = narrowed;
    return joins;
  });
  return ablest
    .map(({ label, passed }) => totalsOf(label, sharedWith(passed, common)))
    .sort((a, b) => a.tokens.total - b.tokens.total);
}

/** Undefined unless both were timed in the same rounds of the same run. */
export function latencyDifference(first: DriverTotals, second: DriverTotals): Difference | undefined {
  const together = first.cells.every((cell, index) => cell.run === second.cells[index]?.run);
  return together && first.latencies.length > 0 && second.latencies.length > 0
    ? pairedDifference(first.latencies, second.latencies)
    : undefined;
}
