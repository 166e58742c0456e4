/** A tool's results in the fluent style, beside those in steps. */
import type { Cell } from '../cell.js';
import { unavailableIn } from '../price/price.js';
import type { Terms } from '../price/terms.js';
import type { Entrant, Field } from './field.js';
import { type Contest, type Totals, totalsOf } from './totals.js';

/** A tool is counted in steps if it fails in the fluent style, or needs a shell for it that the host lacks. */
function inFluentStyle(cell: Cell, { terms }: Pick<Contest, 'terms'>): Cell {
  const { fluent } = cell;
  const isBlocked = (each: Cell): boolean => unavailableIn(terms, each.conversation) !== undefined;
  return fluent?.ranked && (!isBlocked(fluent) || isBlocked(cell)) ? fluent : cell;
}

/** Where the user's agent was seen to work in one style, the cells have only that one. They keep their times. */
export function inOwnStyle(cells: Cell[], terms: Terms): Cell[] {
  const { style } = terms.setup;
  if (!style) return cells;
  return cells.map((cell) => {
    const { conversation, trial, costs, tokens, taskTokens, turns, snapshots, bills } =
      style === 'fluent' && cell.ranked ? inFluentStyle(cell, { terms }) : cell;
    return { ...cell, conversation, trial, costs, tokens, taskTokens, turns, snapshots, bills, fluent: undefined };
  });
}

/** A tool is in a pair with every other. */
const known = new WeakMap<Totals, Totals>();

/** Undefined when no cell had a fluent round. */
export function fluentTotals(totals: Totals, contest: Contest): Totals | undefined {
  const { label, cells } = totals;
  if (!cells.some(({ fluent }) => fluent)) return undefined;
  const fluent =
    known.get(totals) ??
    totalsOf(
      label,
      cells.map((cell) => inFluentStyle(cell, contest)),
      contest,
    );
  known.set(totals, fluent);
  return fluent;
}

/** By label: the entrants that had a fluent round, with their results in it. */
export type FluentResults = Map<string, Entrant>;

export function fluentResults({ entrants }: Field, contest: Contest): FluentResults {
  const results = entrants.flatMap((entrant) => {
    const own = fluentTotals(entrant.own, contest);
    const yardstick = entrant.yardstick && (fluentTotals(entrant.yardstick, contest) ?? entrant.yardstick);
    return own ? [[entrant.label, { ...entrant, own, yardstick }] as const] : [];
  });
  return new Map(results);
}
