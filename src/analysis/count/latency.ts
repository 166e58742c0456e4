import { median } from 'simple-statistics';
import { sum } from '../../base/lists.js';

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

function tenths(ms: number): number {
  return Math.round(ms * 10) / 10;
}

/** From order statistics, so it assumes nothing about how times are distributed. */
function medianInterval(sorted: number[]): Interval | undefined {
  const count = sorted.length;
  let logChance = -count * Math.LN2;
  let below = 0;
  let dropped = -1;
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
export function pairedDifference(first: number[], second: number[]): Timing {
  return timingOf(first.slice(0, second.length).map((ms, round) => ms - (second[round] as number)));
}

/** The times of a cell, or of several together. The lists have an entry for each round, or none without timing. */
export interface Timed {
  latencies: number[];
  startups: number[];
  /** Each round's start-up and calls together. */
  durations: number[];
  time?: Record<'latency' | 'startup' | 'total', Timing>;
  /** The index of each run that the times came from. Times can be paired only within one run. */
  runs: number[];
}

export function timed(latencies: number[], startups: number[], runs: number[]): Timed {
  const durations = latencies.map((ms, round) => ms + (startups[round] ?? 0));
  const time =
    latencies.length > 0
      ? { latency: timingOf(latencies), startup: timingOf(startups), total: timingOf(durations) }
      : undefined;
  return { latencies, startups, durations, time, runs };
}

export function timedTogether<T extends Timed>(all: T[], shareOf: (each: T) => number = () => 1): Timed {
  const rounds = all.length > 0 ? Math.min(...all.map(({ latencies }) => latencies.length)) : 0;
  const summed = (of: 'latencies' | 'startups'): number[] =>
    Array.from({ length: rounds }, (_, round) => sum(all.map((each) => (each[of][round] ?? 0) * shareOf(each))));
  return timed(summed('latencies'), summed('startups'), [...new Set(all.flatMap(({ runs }) => runs))]);
}
