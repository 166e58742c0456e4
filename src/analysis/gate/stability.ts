/** Says where the rounds of an unstable cell differ, and what would make them agree. */
import { largest } from '../../base/lists.js';
import type { Cell } from '../cell.js';
import { withoutNoise } from '../count/noise.js';
import { countRounds } from '../count/round.js';
import { instabilitiesOf, type Instability, instabilityText } from '../count/stability.js';
import type { Tolerance } from '../count/tolerance.js';
import { changesIn } from './changes.js';
import { cannot, type Remark } from './verdict.js';
import { volatileLine, volatilePatterns } from './volatile.js';

const SHOWN_LINES = 4;
const MOST_TRIES = 4;
const OTHER_WAYS =
  'Make the reply the same every time, as by resetting any state in "before", or widen gate.tolerance.';

function patternsFor({ measure, lowest, highest }: Instability): string[] {
  const was = measure.texts(lowest);
  const differing = Object.entries(measure.texts(highest)).filter(([key, { tokens }]) => tokens !== was[key]?.tokens);
  return differing.flatMap(([key, record]) => volatilePatterns(was[key], record));
}

/** Patterns with which these rounds agree. Each try counts them again, and looks at what still differs. */
function steadyingPatterns(cell: Cell, first: Instability, tolerance: Tolerance): string[] | undefined {
  const trials = cell.rounds.map(({ trial }) => trial);
  const volatile = [...(cell.scenario.volatile ?? [])];
  let left: Instability | undefined = first;
  for (let tries = 0; left && tries < MOST_TRIES; tries++) {
    volatile.push(...patternsFor(left));
    [left] = instabilitiesOf(countRounds(trials, { ...cell.scenario, volatile }, cell.driver), tolerance);
  }
  return left ? undefined : volatile;
}

export function checkStability(cell: Cell, tolerance: Tolerance): Remark[] {
  const [instability] = instabilitiesOf(cell.rounds, tolerance);
  if (!instability) return [];
  const { measure, lowest, highest } = instability;
  const most = largest(changesIn(measure, withoutNoise(lowest, highest), cell), ({ tokens }) => Math.abs(tokens));
  const lines = most?.diff.slice(0, SHOWN_LINES).map((line) => `“${line.trim()}”`);
  const place = most?.step ? `step ${most.step} (${most.subject})` : most?.subject;
  const where = most ? ` What moved most is ${place}: ${lines?.join(', ')}.` : '';
  const patterns = steadyingPatterns(cell, instability, tolerance);
  const way = patterns
    ? `If that text does not matter, put this line in the scenario: ${volatileLine(patterns)}`
    : `No "volatile" pattern was found that makes the rounds agree. ${OTHER_WAYS}`;
  return [cannot(`It is unstable: ${instabilityText(instability)}.${where} ${way}`)];
}
