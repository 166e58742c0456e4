/** Whether the rounds of one cell agree, once random values have their fixed cost. */
import { largest } from '../../base/lists.js';
import { counted, whole } from '../../base/numbers.js';
import type { Cell } from '../cell.js';
import { DEFAULT_TOLERANCE, exceeds, type Tolerance } from '../tolerance.js';
import { changesIn, placeText } from './changes.js';
import type { RulesVersion } from './counting-rules.js';
import { type Counts, roundCounts } from './counts.js';
import { MEASURES, type Measure } from './measures.js';
import { cannot, type Remark } from './verdict.js';

const SHOWN_LINES = 4;

interface Range {
  measure: Measure;
  lowest: Counts;
  highest: Counts;
}

function unstableRange(cell: Cell, tolerance: Tolerance, version: RulesVersion): Range | undefined {
  return MEASURES.map((measure) => {
    const sorted = roundCounts(cell, version).toSorted((a, b) => measure.tokens(a) - measure.tokens(b));
    return { measure, lowest: sorted[0] as Counts, highest: sorted.at(-1) as Counts };
  }).find(({ measure, lowest, highest }) =>
    exceeds(measure.tokens(highest) - measure.tokens(lowest), measure.tokens(lowest), tolerance),
  );
}

/** How far the rounds differ, if that is past the default tolerance. */
export function spreadOf(cell: Cell): number | undefined {
  const range = unstableRange(cell, DEFAULT_TOLERANCE, 2);
  return range && range.measure.tokens(range.highest) - range.measure.tokens(range.lowest);
}

/** By format 1's rules, a cell is unstable only if today's rules agree, since those forgive more of what is random. */
export function checkStability(cell: Cell, tolerance: Tolerance, version: RulesVersion): Remark[] {
  const range = unstableRange(cell, tolerance, version) && unstableRange(cell, tolerance, 2);
  if (!range) return [];
  const { measure, lowest, highest } = range;
  const most = largest(changesIn(measure, lowest, highest, cell), ({ tokens }) => Math.abs(tokens));
  const lines = most?.diff.slice(0, SHOWN_LINES).map((line) => `“${line.trim()}”`);
  const where = most ? ` What moved most is ${placeText(most)}: ${lines?.join(', ')}.` : '';
  const size = `from ${whole(measure.tokens(lowest))} to ${counted(measure.tokens(highest), 'token')}`;
  const remedy =
    'Make the reply the same every time, give the scenario a "volatile" pattern for it, or widen the tolerance.';
  return [cannot(`It is unstable: between rounds, ${measure.name.toLowerCase()} took ${size}.${where} ${remedy}`)];
}
