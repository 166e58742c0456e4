/** The 95% intervals of live trials. */
import { createRequire } from 'node:module';
import { mean, sampleStandardDeviation } from 'simple-statistics';
import { rounded } from '../../../base/numbers.js';
import type { Interval } from '../../count/latency.js';

const Z = 1.959964;

/** The interval takes two values or more. */
export interface Mean {
  mean: number;
  interval?: Interval;
}

/** Some trials of one tool: the share that passed, and the mean and standard deviation of what each cost. */
export interface Sample {
  count: number;
  rate: number;
  usd: number;
  deviation: number;
}

/** By Student's t. */
export function halfWidth({ count, deviation }: Pick<Sample, 'count' | 'deviation'>): number | undefined {
  if (count < 2) return undefined;
  const jStat = createRequire(import.meta.url)('jstat') as typeof import('jstat').default;
  return (jStat.studentt.inv(0.975, count - 1) * deviation) / Math.sqrt(count);
}

export function deviationOf(values: number[]): number {
  return values.length > 1 ? sampleStandardDeviation(values) : 0;
}

export function meanOf(values: number[]): Mean | undefined {
  if (values.length === 0) return undefined;
  const middle = mean(values);
  const half = halfWidth({ count: values.length, deviation: deviationOf(values) });
  if (half === undefined) return { mean: rounded(middle) };
  return { mean: rounded(middle), interval: [rounded(Math.max(0, middle - half)), rounded(middle + half)] };
}

/** Wilson's interval, which is also valid at 0% and 100%. */
export function rateOf(passed: number, trials: number): Mean | undefined {
  if (trials === 0) return undefined;
  const centre = (passed + Z ** 2 / 2) / (trials + Z ** 2);
  const half = (Z * Math.sqrt((passed * (trials - passed)) / trials + Z ** 2 / 4)) / (trials + Z ** 2);
  return { mean: rounded(passed / trials), interval: [rounded(Math.max(0, centre - half)), rounded(centre + half)] };
}

/**
 * A trial's cost divided by the rate of success. The two intervals are joined on the scale of ratios, so that three
 * successes in three trials are not taken for a tool that never fails.
 */
export function perSuccessOf(sample: Sample): Mean | undefined {
  const { count, rate, usd } = sample;
  if (!(rate > 0)) return undefined;
  const middle = usd / rate;
  const half = halfWidth(sample);
  const [least, most] = rateOf(rate * count, count)?.interval ?? [];
  if (half === undefined || !least || !most || !(usd > 0)) return { mean: rounded(middle) };
  const ofCost = half / usd;
  const low = middle * Math.exp(-Math.hypot(ofCost, Math.log(most / rate)));
  const high = middle * Math.exp(Math.hypot(ofCost, Math.log(rate / least)));
  return { mean: rounded(middle), interval: [rounded(low), rounded(high)] };
}
