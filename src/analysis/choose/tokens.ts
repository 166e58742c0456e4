/** How the leaders compare in reference tokens, which are the same on every host. */
import { largest } from '../../base/lists.js';
import { COLUMNS } from '../../recording/call.js';
import { byScenario } from '../../recording/groups.js';
import { DEFAULT_TOLERANCE, exceeds } from '../count/tolerance.js';
import { taskTokens } from '../count/trial.js';
import type { Field } from './field.js';
import { tokensOf, type Totals } from './totals.js';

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

function withoutDominant(tools: Totals[]): TokenComparison['without'] {
  const all = tools.flatMap(({ cells }) => cells);
  const tasks = [...byScenario(all)];
  const [task = '', own = []] = largest(tasks, ([, cells]) => tokensOf(cells).total) ?? [];
  const share = tokensOf(own).total / tokensOf(all).total;
  if (tasks.length < DOMINANT.fromTasks || !(share > DOMINANT.share)) return undefined;
  const order = orderBy(tools, ({ cells }) => tokensOf(cells.filter((cell) => !own.includes(cell))).total);
  return { task, share, order };
}

/** Undefined with nothing to compare. */
export function compareTokens({ leaders }: Field): TokenComparison | undefined {
  const [first, ...others] = leaders;
  const last = others.at(-1);
  if (!first || !last) return undefined;
  return {
    tolerancePercent: DEFAULT_TOLERANCE.percent,
    inAll: orderBy(leaders, ({ tokens }) => tokens.total),
    withoutUpfront: orderBy(leaders, ({ tokens }) => taskTokens(tokens)),
    gap: gapBetween(first, last),
    without: withoutDominant(leaders),
  };
}
