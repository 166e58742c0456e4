/** One cell against its earlier self: whether it grew, and where. */
import { percent, signed, whole } from '../../base/numbers.js';
import type { Cell } from '../cell.js';
import type { Counts } from '../count/counts.js';
import { FORMS, type Measure, OUTPUT_SCHEMAS, TASK, TEXT, UPFRONT } from '../count/measures.js';
import { exceeds, type Tolerance } from '../count/tolerance.js';
import type { BaselineCell } from './baseline.js';
import { changesIn } from './changes.js';
import { checkEarned } from './earned.js';
import { gapRemarks, gapsIn } from './older.js';
import type { Cause, Remark } from './verdict.js';

export interface CellChange {
  remarks: Remark[];
  causes: Cause[];
  /** Every other text whose count changed. */
  moved: Cause[];
  /** The two sides did not count the same things. */
  hasGap?: boolean;
}

export function compareCell(before: BaselineCell, after: Counts, cell: Cell, tolerance: Tolerance): CellChange {
  const versions = before.version === cell.version ? '' : `, from version ${before.version} to ${cell.version}`;
  const comparison = { before, after, cell, tolerance };
  const gaps = gapsIn(comparison);
  const isSeen = (measure: Measure): boolean => !gaps.some(({ hides }) => hides.includes(measure));
  const remarkOn = (measure: Measure): Remark[] => {
    const was = measure.tokens(before);
    const is = measure.tokens(after);
    if (!exceeds(Math.abs(is - was), was, tolerance)) return [];
    const size = `${signed(is - was)}${was > 0 ? `, ${percent(is / was - 1)}` : ''}`;
    const message = `${measure.name} ${is > was ? 'grew' : 'shrank'} from ${whole(was)} to ${whole(is)} tokens (${size})${versions}.`;
    return [{ kind: is > was ? 'regression' : 'improvement', message }];
  };
  const isGrowth = ({ kind }: Remark): boolean => kind === 'regression';
  const unearned = gaps.length > 0 ? gapRemarks(gaps, before) : checkEarned(comparison);
  const growth: CellChange = { remarks: [...unearned], causes: [], moved: [], hasGap: gaps.length > 0 };
  for (const measure of [UPFRONT, OUTPUT_SCHEMAS, isSeen(TASK) ? TASK : TEXT].filter(isSeen)) {
    const own = remarkOn(measure);
    const ofForms = measure === TASK && !own.some(isGrowth) ? FORMS.flatMap(remarkOn).filter(isGrowth) : [];
    const remarks = ofForms.length > 0 ? ofForms : own;
    growth.remarks.push(...remarks.filter((remark) => isGrowth(remark) || unearned.length === 0));
    for (const change of changesIn(measure, before, after, cell)) {
      const list = change.tokens > 0 && remarks.some(isGrowth) ? growth.causes : growth.moved;
      // An early baseline split its texts into other lines, so every line would look new.
      list.push(before.rules ? { ...change, diff: [] } : change);
    }
  }
  return growth;
}
