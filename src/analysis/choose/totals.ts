/** One tool's tokens, time and dollars, summed over some tasks. */
import { recordOf, sum } from '../../base/lists.js';
import { isPriced } from '../../base/numbers.js';
import { COLUMNS } from '../../recording/call.js';
import type { Cell } from '../cell.js';
import { type Timed, timedTogether } from '../count/latency.js';
import type { Tokens } from '../count/trial.js';
import { type Estimate, isAvailable, LOOK_UPS, type UsdByLookUp } from '../price/bill.js';
import type { Forecast } from '../price/forecast.js';
import { price } from '../price/price.js';
import type { Terms } from '../price/terms.js';
import type { Volume } from './volume.js';

/** On what the tools are compared. */
export interface Contest extends Pick<Volume, 'weightOf' | 'isMix'> {
  terms: Terms;
  /** A lead is clear when the other tool costs or takes more than this many times as much. */
  margin: number;
}

/** A tool's errors repeat from task to task, so the ends of the ranges add up too. */
export interface Spend extends Omit<Forecast, 'marginalUsd'> {
  cases: Estimate['cases'];
  /** Of the shortest paths. `turnUsd` is the mean price of one more turn. */
  path: { usd: number; turns: number; turnUsd: number };
}

export interface Totals extends Timed {
  label: string;
  cells: Cell[];
  /** For one run of each task, as the times are. With a mix, both are for an average run. */
  tokens: Tokens;
  /** The turns that make calls, counted as the tokens are. */
  turns: number;
  /** The cell after which one call was timed. */
  warm?: Cell & Required<Pick<Cell, 'warm'>>;
  /** For the contest's volume. It is absent with no listed price, and when the host cannot run the tool. */
  spend?: Spend;
}

export type PricedTotals = Totals & { spend: Spend };

export function hasSpend(totals: Totals): totals is PricedTotals {
  return totals.spend !== undefined;
}

export function spendOf(cells: Cell[], { terms, weightOf }: Omit<Contest, 'margin'>): Spend | undefined {
  const priced = cells.flatMap((cell) => {
    const bill = price(cell, terms);
    return isAvailable(bill) && isPriced(bill.usd) ? [{ bill, weight: weightOf(cell) }] : [];
  });
  if (priced.length === 0 || priced.length < cells.length) return undefined;
  const total = (of: (bill: Estimate) => number): number => sum(priced.map(({ bill, weight }) => of(bill) * weight));
  const starting = (start: keyof Estimate['cases']): UsdByLookUp =>
    recordOf(LOOK_UPS, (lookUp) => total(({ cases }) => cases[start]?.[lookUp] ?? 0));
  const turnUsd = sum(priced.map(({ bill }) => bill.extraTurnUsd)) / priced.length;
  return {
    ...recordOf(['usd', 'low', 'high'], (key) => total(({ forecast }) => forecast[key])),
    cases: { usual: starting('usual'), cold: priced[0]?.bill.cases.cold && starting('cold') },
    path: { usd: total(({ usd }) => usd), turns: total(({ turns }) => turns), turnUsd },
  };
}

/** How much of each cell is in a figure for one run. */
export function sharesIn(cells: Cell[], { weightOf, isMix }: Contest): (cell: Cell) => number {
  const total = sum(cells.map(weightOf));
  return (cell) => (isMix ? weightOf(cell) / total : 1);
}

export function tokensOf(cells: Cell[], shareOf: (cell: Cell) => number = () => 1): Tokens {
  return recordOf([...COLUMNS, 'total'], (column) =>
    Math.round(sum(cells.map((cell) => cell.tokens[column] * shareOf(cell)))),
  );
}

export function totalsOf(label: string, cells: Cell[], contest: Contest): Totals {
  const shareOf = sharesIn(cells, contest);
  return {
    label,
    cells,
    tokens: tokensOf(cells, shareOf),
    turns: sum(cells.map((cell) => cell.turns * shareOf(cell))),
    warm: cells.find((cell): cell is NonNullable<Totals['warm']> => !!cell.warm),
    spend: spendOf(cells, contest),
    ...timedTogether(cells, shareOf),
  };
}

/** The lowest forecast comes first. A tool without one is left out. */
export function cheapestFirst(tools: Totals[]): PricedTotals[] {
  return tools.filter(hasSpend).sort((a, b) => a.spend.usd - b.spend.usd);
}
