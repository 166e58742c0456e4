import { median } from 'simple-statistics';

const CONFIDENCE = 0.95;
/** With fewer, even the whole range of the samples covers the median less than 95% of the time. */
export const ROUNDS_FOR_INTERVAL = 6;

export type Interval = [low: number, high: number];

export interface Timing {
  median: number;
  min: number;
  max: number;
  /** A confidence interval of at least 95% for the median, in milliseconds. */
  interval?: Interval;
}

export interface Difference extends Timing {
  /** Whether the first is faster or slower than the second. It is absent when there are too few rounds. */
  verdict?: 'faster' | 'slower' | 'no clear difference';
}

function tenths(ms: number): number {
  return Math.round(ms * 10) / 10;
}

/** From order statistics, so it assumes nothing about how times are distributed. */
function medianInterval(sorted: number[]): Interval | undefined {
  const count = sorted.length;
  let [logChance, below, dropped] = [-count * Math.LN2, 0, -1];
  for (let k = 0; k < count; k++) {
    below += Math.exp(logChance);
    if (2 * below > 1 - CONFIDENCE) break;
    dropped = k;
    logChance += Math.log((count - k) / (k + 1));
  }
  return dropped < 0 ? undefined : [sorted[dropped] as number, sorted[count - 1 - dropped] as number];
}

export function timingOf(samples: number[]): Timing {
  const sorted = samples.map(tenths).sort((a, b) => a - b);
  return {
    median: tenths(median(sorted)),
    min: sorted[0] as number,
    max: sorted.at(-1) as number,
    interval: medianInterval(sorted),
  };
}

/** The first minus the second, round by round. Pairing cancels the machine's load in each round. */
export function pairedDifference(first: number[], second: number[]): Difference {
  const timing = timingOf(first.slice(0, second.length).map((ms, round) => ms - (second[round] as number)));
  if (!timing.interval) return timing;
  const [low, high] = timing.interval;
  return { ...timing, verdict: high < 0 ? 'faster' : low > 0 ? 'slower' : 'no clear difference' };
}
