/** The one meaning of "unstable": the rounds of a cell differ, by more than noise. */
import { isDeepStrictEqual } from 'node:util';
import { counted, whole } from '../../base/numbers.js';
import type { Counts } from './counts.js';
import { type Measure, MEASURES } from './measures.js';
import { withoutNoise } from './noise.js';
import type { CountedRound } from './round.js';
import { DEFAULT_TOLERANCE, exceeds } from './tolerance.js';

export interface Instability {
  measure: Measure;
  /** Exact counts. */
  lowest: Counts;
  highest: Counts;
  /** The tokens between the two, without noise. */
  spread: number;
}

function textsIn({ trial: { upfront, calls } }: CountedRound): unknown {
  return [upfront, calls.map((call) => ({ ...call, ms: 0 }))];
}

/** One for each total that is past the tolerance. */
export function instabilitiesOf(rounds: CountedRound[], tolerance = DEFAULT_TOLERANCE): Instability[] {
  const passed = rounds.filter(({ trial }) => trial.status === 'passed');
  // Looking for random values in a long reply is slow, and rounds with the same text cannot differ.
  const [first, ...others] = passed.map(textsIn);
  if (others.every((texts) => isDeepStrictEqual(texts, first))) return [];
  const all = passed.map(({ counts }) => ({
    exact: counts(),
    steady: withoutNoise((passed[0] as CountedRound).counts(), counts()).after,
  }));
  return MEASURES.flatMap((measure): Instability[] => {
    const sorted = all.toSorted((a, b) => measure.tokens(a.steady) - measure.tokens(b.steady));
    const lowest = sorted[0] as (typeof all)[number];
    const highest = sorted.at(-1) ?? lowest;
    const least = measure.tokens(lowest.steady);
    const spread = measure.tokens(highest.steady) - least;
    return exceeds(spread, least, tolerance) ? [{ measure, lowest: lowest.exact, highest: highest.exact, spread }] : [];
  });
}

export function instabilityText({ measure, lowest, highest, spread }: Instability): string {
  const size = `from ${whole(measure.tokens(lowest))} to ${counted(measure.tokens(highest), 'token')}`;
  const isExact = spread === measure.tokens(highest) - measure.tokens(lowest);
  return `between rounds, ${measure.name.toLowerCase()} took ${size}${isExact ? '' : `, and differed by ${whole(spread)} without its noise`}`;
}
