/** One cell against its earlier self: whether it grew, and where. */
import { percent, signed, whole } from '../../base/numbers.js';
import type { Cell } from '../cell.js';
import { exceeds, type Tolerance } from '../tolerance.js';
import type { BaselineCell } from './baseline.js';
import { changesIn } from './changes.js';
import type { Counts } from './counts.js';
import { checkEarned } from './earned.js';
import { FORMS, type Measure, OUTPUT_SCHEMAS, TASK, UPFRONT } from './measures.js';
import type { Cause, Remark } from './verdict.js';

export interface Growth {
  remarks: Remark[];
  causes: Cause[];
  /** Every other text whose count changed. */
  moved: Cause[];
}

export function compareCell(before: BaselineCell, after: Counts, cell: Cell, tolerance: Tolerance): Growth {
  const versions = before.version === cell.version ? '' : `, from version ${before.version} to ${cell.version}`;
  const remarkOn = (measure: Measure): Remark[] => {
    const [was, is] = [measure.tokens(before), measure.tokens(after)];
    if (!exceeds(Math.abs(is - was), was, tolerance)) return [];
    const size = `${signed(is - was)}${was > 0 ? `, ${percent(is / was - 1)}` : ''}`;
    const message = `${measure.name} ${is > was ? 'grew' : 'shrank'} from ${whole(was)} to ${whole(is)} tokens (${size})${versions}.`;
    return [{ kind: is > was ? 'regression' : 'improvement', message }];
  };
  const isGrowth = ({ kind }: Remark): boolean => kind === 'regression';
  const unearned = checkEarned({ before, after, cell, tolerance });
  const growth: Growth = { remarks: [...unearned], causes: [], moved: [] };
  for (const measure of [UPFRONT, OUTPUT_SCHEMAS, TASK]) {
    const own = remarkOn(measure);
    const ofForms = measure === TASK && !own.some(isGrowth) ? FORMS.flatMap(remarkOn).filter(isGrowth) : [];
    const remarks = ofForms.length > 0 ? ofForms : own;
    growth.remarks.push(...remarks.filter((remark) => isGrowth(remark) || unearned.length === 0));
    for (const change of changesIn(measure, before, after, cell))
      (change.tokens > 0 && remarks.some(isGrowth) ? growth.causes : growth.moved).push(change);
  }
  return growth;
}
