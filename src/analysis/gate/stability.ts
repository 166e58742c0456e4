/** Says where the rounds of an unstable cell differ. */
import { largest } from '../../base/lists.js';
import type { Cell } from '../cell.js';
import { instabilitiesOf, instabilityText } from '../count/stability.js';
import type { Tolerance } from '../count/tolerance.js';
import { changesIn } from './changes.js';
import { cannot, type Remark } from './verdict.js';

const SHOWN_LINES = 4;
const REMEDY =
  'Make the reply the same every time, give the scenario a "volatile" pattern for it, or widen the tolerance.';

export function checkStability(cell: Cell, tolerance: Tolerance): Remark[] {
  const [instability] = instabilitiesOf(cell.rounds, tolerance);
  if (!instability) return [];
  const { measure, lowest, highest } = instability;
  const most = largest(changesIn(measure, lowest, highest, cell), ({ tokens }) => Math.abs(tokens));
  const lines = most?.diff.slice(0, SHOWN_LINES).map((line) => `“${line.trim()}”`);
  const place = most?.step ? `step ${most.step} (${most.subject})` : most?.subject;
  const where = most ? ` What moved most is ${place}: ${lines?.join(', ')}.` : '';
  return [cannot(`It is unstable: ${instabilityText(instability)}.${where} ${REMEDY}`)];
}
