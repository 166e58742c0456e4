/** Drivers side by side, over only the scenarios that all of them passed. */
import { groupBy, recordOf, sum } from '../base/lists.js';
import { CALL_COLUMNS } from '../recording/call.js';
import type { Cell } from './cell.js';
import { type Difference, pairedDifference } from './latency.js';
import type { Tokens } from './tokens/trial.js';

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
  const rounds = Math.min(...series.map(({ length }) => length));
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

/** Cheapest first. Empty when the drivers have no passed scenario in common in which they met the same pages. */
export function rankDrivers(cells: Cell[]): DriverTotals[] {
  const ranked = cells.filter((cell) => cell.ranked);
  const contenders = byDriver(ranked).size;
  const common = [...byScenario(ranked).values()]
    .filter((row) => row.length === contenders && !row[0]?.pageDifference)
    .flat();
  return [...byDriver(common)]
    .map(([label, own]) => totalsOf(label, own))
    .sort((a, b) => a.tokens.total - b.tokens.total);
}

/** Undefined unless both were timed in the same rounds of the same run. */
export function latencyDifference(first: DriverTotals, second: DriverTotals): Difference | undefined {
  const together = first.cells.every((cell, index) => cell.run === second.cells[index]?.run);
  return together && first.latencies.length > 0 && second.latencies.length > 0
    ? pairedDifference(first.latencies, second.latencies)
    : undefined;
}
