import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pairedDifference, timingOf } from '../../../src/analysis/count/latency.js';

it('gives a range under 6 rounds, and an interval from 6', () => {
  expect(timingOf([30, 10, 20])).toEqual({ median: 20, min: 10, max: 30 });
  expect(pairedDifference([1, 1, 1, 1, 1], [9, 9, 9, 9, 9]).interval).toBeUndefined();
  expect(timingOf([1, 2, 3, 4, 5, 6]).interval).toEqual([1, 6]);
  expect(timingOf([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]).interval).toEqual([2, 9]);
});

it.each([6, 10, 20])(
  'over %i simulated rounds, finds a difference between equals under 5% of the time, and a real one',
  (rounds) => {
    const noise = fc.sample(fc.noBias(fc.integer({ min: 0, max: 300 })), { seed: rounds, numRuns: rounds * 2 * 1500 });
    const verdicts = (handicap: number) =>
      Array.from({ length: 1500 }, (_, run) => {
        const side = (offset: number, extra: number) =>
          noise
            .slice((run * 2 + offset) * rounds, (run * 2 + offset + 1) * rounds)
            .map((ms, round) => ms + extra + round * 1000);
        const [low, high] = pairedDifference(side(0, handicap), side(1, 0)).interval!;
        return high < 0 ? 'faster' : low > 0 ? 'slower' : 'no clear difference';
      });
    expect(verdicts(0).filter((verdict) => verdict !== 'no clear difference').length / 1500).toBeLessThan(0.05);
    expect(new Set(verdicts(301))).toEqual(new Set(['slower']));
  },
);
