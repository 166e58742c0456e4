/** Which of some tools has the lowest forecast, and how safe that lead is. */
import { largest } from '../../base/lists.js';
import { LOOK_UPS } from '../price/bill.js';
import { cheapestFirst, type PricedTotals, type Spend, type Totals } from './totals.js';

/** A forecast names the cheaper of two tools only when the other costs more than this many times as much. */
export const CLEAR_LEAD = 1.2;
const SAME_COST = 1.0005;

/** Something that we do not know of the user's agent. */
export type Unknown = 'cache' | 'look-up';

export interface Lead {
  first: PricedTotals;
  /** The tool that comes nearest to the first. */
  second: PricedTotals;
  /** The tools that the first does not clearly lead in every case. With none, the lead is clear. */
  close: PricedTotals[];
  /** What the first saves against the most expensive of `second` and `close`, as a fraction. */
  saving: number;
  /** How far the forecasts of `close` are from that of the first. */
  gap: 'none' | 'small' | 'large';
  /** What the first saves the most on: turns, text, or what a real agent adds to the shortest path. */
  cause: 'fewer-turns' | 'less-text' | 'habits';
  /** What would set each of `close` clearly apart from the first. It is empty if one of them stays close in any case. */
  turnsOn: Unknown[];
  /** Where the cache alone would not decide it: those of `close` that it could still rule out. */
  cacheMayRuleOut: string[];
}

/** For each start, the other's cost divided by the first's, in each look-up. */
function ratiosTo({ spend: first }: PricedTotals, { spend: other }: PricedTotals): number[][] {
  return (['usual', 'cold'] as const).flatMap((start) => {
    const own = first.cases[start];
    const others = other.cases[start];
    return own && others ? [LOOK_UPS.map((lookUp) => others[lookUp] / own[lookUp])] : [];
  });
}

function unknownIn(ratios: number[][], margin: number): Unknown | undefined {
  const isClear = (some: number[]): boolean =>
    some.every((ratio) => ratio > margin) || some.every((ratio) => ratio < 1 / margin);
  if (ratios.some(isClear)) return 'cache';
  return ratios.flat().some((ratio) => isClear([ratio])) ? 'look-up' : undefined;
}

function causeOf(first: Spend, second: Spend): Lead['cause'] {
  const onPath = second.path.usd - first.path.usd;
  const turns = (second.path.turns - first.path.turns) * first.path.turnUsd;
  const beside = second.usd - first.usd - onPath;
  // An agent's extra calls grow with the calls on its path, so they go with the turns where those differ.
  const saved = {
    'fewer-turns': turns > 0 ? turns + beside : 0,
    'less-text': onPath - turns,
    habits: turns > 0 ? 0 : beside,
  };
  return largest(['fewer-turns', 'less-text', 'habits'] as const, (cause) => saved[cause]) ?? 'less-text';
}

/** Undefined with no listed price, or with nothing to compare. The tools' totals are over the same tasks. */
export function leadOf(tools: Totals[], margin: number): Lead | undefined {
  const [first, ...others] = cheapestFirst(tools);
  if (!first?.spend.usd) return undefined;
  const ratios = (other: PricedTotals): number[] => ratiosTo(first, other).flat();
  const leadOver = (other: PricedTotals): number => Math.min(...ratios(other));
  const [second] = others.sort((a, b) => leadOver(a) - leadOver(b));
  if (!second) return undefined;

  const close = others.filter((other) => leadOver(other) <= margin);
  const unknownFor = (other: PricedTotals): Unknown | undefined => unknownIn(ratiosTo(first, other), margin);
  const unknowns = [...new Set(close.map(unknownFor))];
  const turnsOn = unknowns.every((unknown) => unknown !== undefined) ? unknowns : [];
  const mayBeRuledOut = (other: PricedTotals): boolean =>
    turnsOn.length !== 1 && unknownFor(other) === 'cache' && Math.max(...ratios(other)) > margin;
  const isWithin = (limit: number): boolean => close.every(({ spend }) => spend.usd <= first.spend.usd * limit);
  return {
    first,
    second,
    close,
    saving: 1 - first.spend.usd / Math.max(...[second, ...close].map(({ spend }) => spend.usd)),
    gap: isWithin(SAME_COST) ? 'none' : isWithin(margin) ? 'small' : 'large',
    cause: causeOf(first.spend, second.spend),
    turnsOn,
    cacheMayRuleOut: close.filter(mayBeRuledOut).map(({ label }) => label),
  };
}
