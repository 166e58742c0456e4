import * as z from 'zod';
import { recordOf } from '../base/lists.js';

const tokens = z.number().nonnegative();

/** The tokens of one request. Only `cacheWrite1h` overlaps another class. */
export const usageSchema = z.object({
  /** The input that was neither read from the cache nor written to it. */
  input: tokens,
  cacheWrite: tokens,
  /** The part of `cacheWrite` that was written for one hour. */
  cacheWrite1h: tokens,
  cacheRead: tokens,
  output: tokens,
});
export type Usage = z.infer<typeof usageSchema>;

const CLASSES = usageSchema.keyof().options;

export const NO_USAGE: Usage = { input: 0, cacheWrite: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 };

/** The size of the whole input, in tokens. */
export function contextOf({ input, cacheWrite, cacheRead }: Usage): number {
  return input + cacheWrite + cacheRead;
}

/** The classes that a bill shows, each summed over the requests. */
export function totalUsage(usages: Usage[]): Omit<Usage, 'cacheWrite1h'> {
  const { input, cacheWrite, cacheRead, output } = summed(usages);
  return { input, cacheWrite, cacheRead, output };
}

/** Combines two usages class by class. */
export function combined(a: Usage, b: Usage, by: (a: number, b: number) => number): Usage {
  return recordOf(CLASSES, (key) => by(a[key], b[key]));
}

export function summed(usages: Usage[]): Usage {
  return usages.reduce((total, usage) => combined(total, usage, (a, b) => a + b), NO_USAGE);
}

/** What `a` has beyond `b`, in each class. */
export function excess(a: Usage, b: Usage): Usage {
  return combined(a, b, (own, other) => Math.max(0, own - other));
}
