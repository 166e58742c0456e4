/** Drivers side by side, over only the scenarios that all of them passed. */
import { groupBy, recordOf, sum } from '../base/lists.js';
import { CALL_COLUMNS } from '../recording/call.js';
import { type Bill, LOOK_UPS } from './billing/bill.js';
import { type Cell, isBill } from './cell.js';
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

/** One driver's bills, summed over the scenarios. */
export interface Spend {
  label: string;
  /** For each of `LOOK_UPS`. They differ only in code mode. */
  usdByLookUp: number[];
  extraTurnUsd: number;
  inputTokens: number;
}

export interface Lead {
  /** The cheapest driver, and the next one. Where the look-up decides, the next is the one that may overtake it. */
  first: Spend;
  second: Spend;
  /** The ranking depends on how the model looks tools up. */
  flips: boolean;
  /** The fewest extra turns in each scenario that cancel the lead. It is NaN for a model with no listed price. */
  breakEvenTurns: number;
  /** The number of scenarios in the sums. One in which a bill has a warning is left out. */
  scenarios: number;
}

function spendOf(label: string, bills: Bill[]): Spend {
  return {
    label,
    usdByLookUp: LOOK_UPS.map((_, index) => sum(bills.map(({ usd, usdByLookUp }) => usdByLookUp?.[index] ?? usd))),
    extraTurnUsd: sum(bills.map(({ extraTurnUsd }) => extraTurnUsd)),
    inputTokens: sum(bills.flatMap(({ context }) => context)),
  };
}

/** Who is cheapest under the pairing with this index, and how safely. With no listed price, the order is by input. */
export function leadOf(contenders: DriverTotals[], pairing: number): Lead | undefined {
  // A reply that the host cut makes a bill look cheap, though the agent has not seen what it needs.
  const isWhole = (bill: Cell['bills'][number] | undefined): boolean => !isBill(bill) || bill.warnings.length === 0;
  const counted = (index: number): boolean => contenders.every(({ cells }) => isWhole(cells[index]?.bills[pairing]));
  const scenarios = contenders[0]?.cells.filter((_, index) => counted(index)).length ?? 0;
  const spends = contenders.flatMap(({ label, cells }) => {
    const bills = cells.filter((_, index) => counted(index)).map((cell) => cell.bills[pairing]);
    return bills.every(isBill) ? [spendOf(label, bills)] : [];
  });
  const gaps = (a: Spend, b: Spend): number[] => a.usdByLookUp.map((usd, index) => usd - (b.usdByLookUp[index] ?? 0));
  const [first, ...others] = spends.sort((a, b) => gaps(a, b)[0] || a.inputTokens - b.inputTokens);
  if (!first || first.extraTurnUsd === 0) return undefined;
  const margin = (other: Spend): number => Math.min(...gaps(other, first));
  const [second] = others.sort((a, b) => margin(a) - margin(b));
  if (!second) return undefined;
  return {
    first,
    second,
    flips: margin(second) < 0,
    breakEvenTurns: Math.ceil(margin(second) / first.extraTurnUsd),
    scenarios,
  };
}
