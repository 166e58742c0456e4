/** Figures, and the units that they and their thresholds are shown in. */
import { counted, whole } from '../../src/base/numbers.js';
import type { Figure } from './verdict.js';

export const tokens = (value: number): string => counted(value, 'token');
export const times = (value: number): string => `${value.toFixed(2)}×`;
export const share = (value: number): string => `${Number((value * 100).toFixed(1))}%`;

export function inTokens(value: number, detail?: string): Figure {
  return { value, shown: tokens(value), detail };
}

export function countOf(value: number, noun: string, detail?: string): Figure {
  return { value, shown: counted(value, noun), detail };
}

export function ratio(first: number, second: number): Figure {
  return { value: first / second, shown: times(first / second), detail: `${whole(first)} against ${whole(second)}` };
}

export function fraction(count: number, all: number, detail?: string): Figure {
  return { value: count / all, shown: `${whole(count)} of ${whole(all)}`, detail };
}

const NOTHING: Figure = { value: Number.NaN, shown: '' };

function byValue(figures: Figure[]): Figure[] {
  return figures.toSorted((a, b) => a.value - b.value);
}

export function largest(figures: Figure[]): Figure {
  return byValue(figures).at(-1) ?? NOTHING;
}

export function middle(figures: Figure[]): Figure {
  return byValue(figures)[(figures.length - 1) >> 1] ?? NOTHING;
}
