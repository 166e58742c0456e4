/** The one meaning of "unstable": the rounds of a cell differ, even when random values have a fixed cost. */
import { isDeepStrictEqual } from 'node:util';
import { counted, whole } from '../../base/numbers.js';
import type { Basis, Counts } from './counts.js';
import { type Measure, MEASURES } from './measures.js';
import type { CountedRound } from './round.js';
import { DEFAULT_TOLERANCE, exceeds } from './tolerance.js';

export interface Instability {
  measure: Measure;
  lowest: Counts;
  highest: Counts;
  /** The tokens between the two. */
  spread: number;
}

function textsIn({ trial: { upfront, calls } }: CountedRound): unknown {
  return [upfront, calls.map((call) => ({ ...call, ms: 0 }))];
}

/** One for each total that is past the tolerance. */
export function instabilitiesOf(
  rounds: CountedRound[],
  tolerance = DEFAULT_TOLERANCE,
  basis: Basis = 'steady',
): Instability[] {
  const passed = rounds.filter(({ trial }) => trial.status === 'passed');
  // Looking for random values in a long reply is slow, and rounds with the same text cannot differ.
  const [first, ...others] = passed.map(textsIn);
  if (others.every((texts) => isDeepStrictEqual(texts, first))) return [];
  const ranges = MEASURES.map((measure): Instability => {
    const sorted = passed.map(({ counts }) => counts[basis]()).sort((a, b) => measure.tokens(a) - measure.tokens(b));
    const lowest = sorted[0] as Counts;
    const highest = sorted.at(-1) as Counts;
    return { measure, lowest, highest, spread: measure.tokens(highest) - measure.tokens(lowest) };
  });
  return ranges.filter(({ measure, lowest, spread }) => exceeds(spread, measure.tokens(lowest), tolerance));
}

export function instabilityText({ measure, lowest, highest }: Instability): string {
  const size = `from ${whole(measure.tokens(lowest))} to ${counted(measure.tokens(highest), 'token')}`;
  return `between rounds, ${measure.name.toLowerCase()} took ${size}`;
}
