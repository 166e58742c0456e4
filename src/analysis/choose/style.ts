/** We do not know whether the user's agent is careful or fluent, so a lead must hold in both styles. */
import type { Cell } from '../cell.js';
import { unavailableIn } from '../price/price.js';
import type { Entrant, Field } from './field.js';
import { type Lead, leadOf } from './lead.js';
import { type Contest, type Totals, totalsOf } from './totals.js';

/** A tool is counted in steps if it fails in the fluent style, or needs a shell for it that the host lacks. */
function inFluentStyle(cell: Cell, { terms }: Contest): Cell {
  const { fluent } = cell;
  const isBlocked = (each: Cell): boolean => unavailableIn(terms, each.conversation) !== undefined;
  return fluent?.ranked && (!isBlocked(fluent) || isBlocked(cell)) ? fluent : cell;
}

/** Undefined when no cell had a fluent round. */
function fluentTotals({ label, cells }: Totals, contest: Contest): Totals | undefined {
  return cells.some(({ fluent }) => fluent)
    ? totalsOf(
        label,
        cells.map((cell) => inFluentStyle(cell, contest)),
        contest,
      )
    : undefined;
}

/** Undefined unless every tool was tried in that style: a merged run may be older. */
export function fluentLeadOf(tools: Totals[], contest: Contest): Lead | undefined {
  const fluent = tools.flatMap((tool) => fluentTotals(tool, contest) ?? []);
  return fluent.length === tools.length ? leadOf(fluent, contest.margin) : undefined;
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
