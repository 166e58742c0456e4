/** Errors to the table of docs/accuracy.md, and the targets that they must meet. */
import { markdownTable } from 'markdown-table';
import { quantile } from 'simple-statistics';
import { type Miss, TOOL_LISTS } from './measure.js';

/** Percent. */
interface Spread {
  median: number;
  p90: number;
  worst: number;
}

interface Target {
  limits: Partial<Spread>;
  /** A limit on the largest held-out error that is not reached yet. The table gives the figure, so it cannot grow unseen. */
  unmetWorst?: number;
  /** The held-out errors must meet it too. */
  bindsHeldOut?: boolean;
}

export interface Row {
  name: string;
  count: number;
  shipped: Spread;
  /** Absent where nothing is fitted to the row's data. */
  heldOut: Spread | undefined;
  target: Target | undefined;
}

const TARGETS: [RegExp, Target][] = [
  [/^GPT-/, { limits: { median: 1, p90: 8 } }],
  [/^Claude 4\.5 and 4\.6$/, { limits: { median: 2, p90: 7 } }],
  [/^Claude text .*(all|English|Korean|Japanese)$/, { limits: { median: 3, p90: 8 } }],
  [/^Gemini$/, { limits: { median: 3 }, bindsHeldOut: true }],
  [new RegExp(TOOL_LISTS), { limits: { median: 1.5 }, bindsHeldOut: true, unmetWorst: 4 }],
];

function spreadOf(misses: Miss[]): Spread {
  const percents = misses.map(({ error }) => error * 100);
  return { median: quantile(percents, 0.5), p90: quantile(percents, 0.9), worst: Math.max(...percents) };
}

export function rowsOf(shipped: Miss[], heldOut?: Miss[]): Row[] {
  return [...new Set(shipped.map(({ row }) => row))].sort().map((name) => {
    const own = (misses: Miss[]): Miss[] => misses.filter(({ row }) => row === name);
    return {
      name,
      count: own(shipped).length,
      shipped: spreadOf(own(shipped)),
      heldOut: heldOut && spreadOf(own(heldOut)),
      target: TARGETS.find(([pattern]) => pattern.test(name))?.[1],
    };
  });
}

function exceeds(spread: Spread | undefined, { limits }: Target): boolean {
  return !!spread && Object.entries(limits).some(([measure, limit]) => spread[measure as keyof Spread] > limit);
}

/** A held-out figure over a target that does not bind it is only marked in the table. */
export function missesTarget({ shipped, heldOut, target }: Row): boolean {
  return target !== undefined && (exceeds(shipped, target) || (!!target.bindsHeldOut && exceeds(heldOut, target)));
}

function verdictOf(row: Row): string {
  const { target, heldOut } = row;
  if (!target) return 'none';
  const verdict = missesTarget(row) ? '**missed**' : exceeds(heldOut, target) ? 'met, but **missed held out**' : 'met';
  const limits = Object.entries(target.limits).map(([measure, limit]) => `${measure} ${limit}%`);
  const [worst = 0, limit] = [heldOut?.worst, target.unmetWorst];
  const more = limit
    ? `; worst ${limit}%: ${worst > limit ? '**missed**' : 'met'}, with ${worst.toFixed(1)}% held out`
    : '';
  return `${limits.join(', ')}: ${verdict}${more}`;
}

export function tableOf(rows: Row[]): string {
  const cells = (spread?: Spread): string[] =>
    spread ? [spread.median, spread.p90].map((value) => `${value.toFixed(1)}%`) : ['', ''];
  return markdownTable(
    [
      ['Data', 'Count', 'Median', 'p90', 'Held-out median', 'Held-out p90', 'Target'],
      ...rows.map((row) => [row.name, String(row.count), ...cells(row.shipped), ...cells(row.heldOut), verdictOf(row)]),
    ],
    { align: ['l', 'r', 'r', 'r', 'r', 'r', 'l'] },
  );
}
