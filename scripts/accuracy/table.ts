/** Errors to the table of docs/internals/accuracy.md, and the targets that they must meet. */
import { markdownTable } from 'markdown-table';
import { quantile } from 'simple-statistics';
import { type Figure, isMissed } from '../targets.js';
import { type Miss, TOOL_LISTS } from './measure.js';

/** Percent. */
interface Spread {
  median: number;
  p90: number;
  worst: number;
}

interface Target {
  /** They hold for the shipped constants, and held out. */
  limits: Partial<Spread>;
  /** A limit on the largest held-out error. */
  worst?: number;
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
  [/^Gemini$/, { limits: { median: 3 } }],
  [new RegExp(TOOL_LISTS), { limits: { median: 1.5 }, worst: 4 }],
];

/** The last published value of each figure that has not reached its target. */
const PUBLISHED: Record<string, number> = {
  'Claude 4.5 and 4.6, held-out p90': 7.8,
  'Claude tool lists from 4.7, held-out worst': 5.1,
  'Claude text from 4.7, Japanese, held-out median': 3.0,
};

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

function figuresFor(row: string, basis: string, spread: Spread | undefined, limits: Partial<Spread> = {}): Figure[] {
  return Object.entries(limits).flatMap(([measure, target]) => {
    const name = `${row}, ${basis} ${measure}`;
    return spread ? [{ name, value: spread[measure as keyof Spread], target, published: PUBLISHED[name] }] : [];
  });
}

function figuresByKind({ name, shipped, heldOut, target }: Row): Record<'shipped' | 'heldOut' | 'worst', Figure[]> {
  return {
    shipped: figuresFor(name, 'shipped', shipped, target?.limits),
    heldOut: figuresFor(name, 'held-out', heldOut, target?.limits),
    worst: figuresFor(name, 'held-out', heldOut, target?.worst ? { worst: target.worst } : {}),
  };
}

/** Every figure of the row that the table marks as met or missed. */
export function figuresOf(row: Row): Figure[] {
  return Object.values(figuresByKind(row)).flat();
}

function verdictOf(row: Row): string {
  if (!row.target) return 'none';
  const {
    shipped,
    heldOut,
    worst: [worst],
  } = figuresByKind(row);
  const ifShippedMet = heldOut.some(isMissed) ? 'met, but **missed held out**' : 'met';
  const verdict = shipped.some(isMissed) ? '**missed**' : ifShippedMet;
  const limits = Object.entries(row.target.limits).map(([measure, limit]) => `${measure} ${limit}%`);
  const more = worst
    ? `; worst ${worst.target}%: ${isMissed(worst) ? '**missed**' : 'met'}, with ${worst.value.toFixed(1)}% held out`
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
