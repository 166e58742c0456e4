/** The one way to tell that a tool is slower than another. */
import { pairedDifference, ROUNDS_FOR_INTERVAL, type Timed, type Timing, timingOf } from '../count/latency.js';
import type { Totals } from './totals.js';

export interface Delay extends Timing {
  /** The milliseconds by which the slower tool may lag without that counting. */
  allowedMs: number;
  /** The whole interval is above what is allowed. */
  isClear: boolean;
}

/** How much longer `slower` takes, round by round. Undefined unless both were timed in the same run. */
export function delayOf(
  slower: Timed,
  faster: Timed,
  of: 'latencies' | 'durations',
  margin: number,
): Delay | undefined {
  const isPaired = slower.runs.join() === faster.runs.join();
  if (!isPaired || !slower.time || !faster.time) return undefined;
  const difference = pairedDifference(slower[of], faster[of]);
  const allowedMs = timingOf(faster[of]).median * (margin - 1);
  return { ...difference, allowedMs, isClear: !!difference.interval && difference.interval[0] > allowedMs };
}

export type TimedTotals = Totals & Required<Pick<Totals, 'time'>>;

export interface Speed {
  verdict:
    | 'faster'
    | 'faster-call'
    | 'no-clear-difference'
    | 'too-few-rounds'
    | 'separate-runs'
    | 'not-timed'
    | 'no-rival';
  /** With `faster`, and with `faster-call`, which rests on one call's time because the rounds were too few. */
  tool?: string;
  /** By the time to start and to make every call, with the fastest first. */
  order: TimedTotals[];
  /** Of the second, behind the first, with start-up. */
  delay?: Delay;
  /** The first was ahead of every other in each round. */
  isAlwaysFirst: boolean;
  roundsNeeded: number;
}

function verdictOn(delays: (Delay | undefined)[]): Speed['verdict'] {
  if (!delays.every((delay) => delay !== undefined)) return 'separate-runs';
  if (delays.some(({ interval }) => !interval)) return 'too-few-rounds';
  return delays.every(({ isClear }) => isClear) ? 'faster' : 'no-clear-difference';
}

/** The intervals of one call lie well apart, and both were sampled after the same task. */
function hasFasterCall({ warm: own }: Totals, { warm: other }: Totals, margin: number): boolean {
  const [, slowest = Infinity] = own?.warm.interval ?? [];
  const [fastest = 0] = other?.warm.interval ?? [];
  return own?.scenario === other?.scenario && slowest * margin < fastest;
}

/** The tools' totals are over the same tasks. */
export function speedOf(tools: Totals[], margin: number): Speed {
  const order = tools
    .filter((tool): tool is TimedTotals => tool.time !== undefined)
    .sort((a, b) => a.time.total.median - b.time.total.median);
  const [first, ...others] = order;
  const roundsNeeded = ROUNDS_FOR_INTERVAL;
  if (!first || others.length === 0 || order.length < tools.length)
    return { verdict: tools.length < 2 ? 'no-rival' : 'not-timed', order, isAlwaysFirst: false, roundsNeeded };
  const delays = others.map((other) => delayOf(other, first, 'durations', margin));
  const isAlwaysFirst = delays.every((delay) => delay && delay.min > 0);
  const byRounds = verdictOn(delays);
  const byCall =
    byRounds === 'too-few-rounds' && isAlwaysFirst && others.every((other) => hasFasterCall(first, other, margin));
  return {
    verdict: byCall ? 'faster-call' : byRounds,
    tool: byCall || byRounds === 'faster' ? first.label : undefined,
    order,
    delay: delays[0],
    isAlwaysFirst,
    roundsNeeded,
  };
}
