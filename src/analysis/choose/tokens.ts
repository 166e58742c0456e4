/** How the leaders compare in reference tokens, which are the same on every host. */
import { largest, sum } from '../../base/lists.js';
import { COLUMNS } from '../../recording/call.js';
import { byScenario } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { DEFAULT_TOLERANCE, exceeds } from '../count/tolerance.js';
import { taskTokens } from '../count/trial.js';
import type { Field } from './field.js';
import { type Contest, sharesIn, tokensOf, type Totals } from './totals.js';

/** One large page can make up most of a sum. */
const DOMINANT = { share: 0.5, fromTasks: 3 };

interface ToolSize {
  label: string;
  tokens: number;
}

export interface TokenOrder {
  /** The smallest, and those within the tolerance of it. */
  fewest: ToolSize[];
  more: ToolSize[];
}

export interface TokenComparison {
  tolerancePercent: number;
  inAll: TokenOrder;
  withoutUpfront: TokenOrder;
  /** Between the two ends, when they differ: what the last uses beyond the first, with the largest column first. */
  gap?: { first: string; last: string; tokens: number; columns: { column: Column; tokens: number }[] };
  /** The order again, without a task that has most of the tokens. */
  without?: { task: string; share: number; order: TokenOrder };
}

type Column = (typeof COLUMNS)[number];

function orderBy(tools: Totals[], sizeOf: (tool: Totals) => number): TokenOrder {
  const sizes = tools.map((tool) => ({ label: tool.label, tokens: sizeOf(tool) })).sort((a, b) => a.tokens - b.tokens);
  const least = sizes[0]?.tokens ?? 0;
  const fewest = sizes.filter(({ tokens }) => !exceeds(tokens - least, least));
  return { fewest, more: sizes.slice(fewest.length) };
}

function gapBetween(first: Totals, last: Totals): TokenComparison['gap'] {
  const tokens = last.tokens.total - first.tokens.total;
  if (!exceeds(tokens, first.tokens.total)) return undefined;
  const columns = COLUMNS.map((column) => ({ column, tokens: last.tokens[column] - first.tokens[column] }))
    .filter((column) => column.tokens !== 0)
    .sort((a, b) => Math.abs(b.tokens) - Math.abs(a.tokens));
  return { first: first.label, last: last.label, tokens, columns };
}

function withoutDominant(tools: Totals[], contest: Contest): TokenComparison['without'] {
  const all = tools.flatMap(({ cells }) => cells);
  const tasks = [...byScenario(all)];
  const sizeOf = (cells: Cell[]): number => sum(cells.map((cell) => cell.tokens.total * contest.weightOf(cell)));
  const [task = '', own = []] = largest(tasks, ([, cells]) => sizeOf(cells)) ?? [];
  const share = sizeOf(own) / sizeOf(all);
  if (tasks.length < DOMINANT.fromTasks || !(share > DOMINANT.share)) return undefined;
  const rest = (cells: Cell[]): Cell[] => cells.filter((cell) => !own.includes(cell));
  const order = orderBy(tools, ({ cells }) => tokensOf(rest(cells), sharesIn(rest(cells), contest)).total);
  return { task, share, order };
}

/** Undefined with nothing to compare. */
export function compareTokens({ leaders }: Field, contest: Contest): TokenComparison | undefined {
  const [first, ...others] = leaders;
  const last = others.at(-1);
  if (!first || !last) return undefined;
  return {
    tolerancePercent: DEFAULT_TOLERANCE.percent,
    inAll: orderBy(leaders, ({ tokens }) => tokens.total),
    withoutUpfront: orderBy(leaders, ({ tokens }) => taskTokens(tokens)),
    gap: gapBetween(first, last),
    without: withoutDominant(leaders, contest),
  };
}
