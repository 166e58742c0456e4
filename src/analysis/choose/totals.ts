/** One tool's tokens, time and dollars, summed over some tasks. */
import { recordOf, sum } from '../../base/lists.js';
import { COLUMNS } from '../../recording/call.js';
import type { Cell } from '../cell.js';
import { type Timed, timedTogether } from '../count/latency.js';
import type { Tokens } from '../count/trial.js';
import type { Terms } from '../price/terms.js';
import { type Spend, spendOf } from './spend.js';
import type { Volume } from './volume.js';

/** On what the tools are compared. */
export interface Contest extends Pick<Volume, 'weightOf' | 'isMix' | 'session'> {
  terms: Terms;
  /** A lead is clear when the other tool costs or takes more than this many times as much. */
  margin: number;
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

/** The tool that adds least comes first. One without dollars is left out. */
export function cheapestFirst(tools: Totals[]): PricedTotals[] {
  return tools
    .filter(hasSpend)
    .sort((a, b) => a.spend.fair.addedUsd - b.spend.fair.addedUsd || a.label.localeCompare(b.label, 'en'));
}
