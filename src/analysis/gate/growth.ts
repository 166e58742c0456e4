/** One cell against its earlier self: whether it grew, and where. */
import { counted, percent, signed, whole } from '../../base/numbers.js';
import type { Cell } from '../cell.js';
import { totalOf } from '../count/counts.js';
import { FORMS, type Measure, OUTPUT_SCHEMAS, TASK, TEXT, UPFRONT } from '../count/measures.js';
import { withoutNoise } from '../count/noise.js';
import { exceeds, type Tolerance } from '../count/tolerance.js';
import type { BaselineCell } from './baseline.js';
import { changesIn, type TextChange } from './changes.js';
import { checkEarned, lostDefinitions } from './earned.js';
import { asEarlyShows, gapRemarks, gapsIn } from './older.js';
import { regression, type Remark } from './verdict.js';

export interface CellChange {
  remarks: Remark[];
  causes: TextChange[];
  /** Every other text whose count changed. */
  moved: TextChange[];
  /** The baseline's total and the noise since then. They are absent unless both sides counted the same things. */
  totals?: { before: number; noise?: number };
}

function isGrowth({ kind }: Remark): boolean {
  return kind === 'regression';
}

export function compareCell(earlier: BaselineCell, cell: Cell, tolerance: Tolerance): CellChange {
  const exact = { before: earlier, after: cell.counts() };
  // The first format did not say which of its tokens were noise.
  const steady = earlier.rules === 1 ? exact : withoutNoise(exact.before, exact.after);
  const gaps = gapsIn({ ...exact, cell, tolerance });
  const hidden = [...gaps.flatMap(({ hides }) => hides), ...(earlier.definitionsOnly ? [TASK, ...FORMS] : [])];
  const versions = earlier.version === cell.version ? '' : `, from version ${earlier.version} to ${cell.version}`;
  const remarkOn = (measure: Measure): Remark[] => {
    const base = measure.tokens(steady.before);
    const change = measure.tokens(steady.after) - base;
    if (hidden.includes(measure) || !exceeds(Math.abs(change), base, tolerance)) return [];
    // Where a tool both shortened its values and added text, the exact count says which was more.
    const withFalls = (): number => measure.tokens(withoutNoise(exact.before, exact.after, true).after);
    if (change > 0 && steady !== exact && withFalls() <= base) return [];
    const was = measure.tokens(exact.before);
    const is = measure.tokens(exact.after);
    const share = base > 0 ? `, ${percent(change / base)}` : '';
    const verb = `${measure.name} ${change > 0 ? 'grew' : 'shrank'}`;
    const message =
      is - was === change
        ? `${verb} from ${whole(was)} to ${whole(is)} tokens (${signed(change)}${share})${versions}.`
        : `${verb} by ${counted(Math.abs(change), 'token')}${share}${versions}. With its noise, it went from ${whole(was)} to ${whole(is)}.`;
    return [change > 0 ? regression(message, 'accept') : { kind: 'improvement', message }];
  };

  const pair = { ...steady, cell, tolerance };
  const doubt = earlier.definitionsOnly ? lostDefinitions : checkEarned;
  const unearned = gaps.length > 0 ? gapRemarks(gaps, earlier) : doubt(pair);
  const growth: CellChange = { remarks: [...unearned], causes: [], moved: [] };
  const measures = [UPFRONT, OUTPUT_SCHEMAS, hidden.includes(TASK) ? TEXT : TASK];
  for (const measure of measures.filter((each) => !hidden.includes(each))) {
    const own = remarkOn(measure);
    const ofForms = measure === TASK && !own.some(isGrowth) ? FORMS.flatMap(remarkOn).filter(isGrowth) : [];
    const remarks = ofForms.length > 0 ? ofForms : own;
    growth.remarks.push(...remarks.filter((remark) => isGrowth(remark) || unearned.length === 0));
    const changes = changesIn(measure, steady, cell);
    for (const change of earlier.rules === 1 ? asEarlyShows(changes) : changes)
      (change.tokens > 0 && remarks.some(isGrowth) ? growth.causes : growth.moved).push(change);
  }
  if (gaps.length > 0 || earlier.definitionsOnly) return growth;
  const noise = totalOf(exact.after) - totalOf(exact.before) - (totalOf(steady.after) - totalOf(steady.before));
  return { ...growth, totals: { before: totalOf(earlier), noise: noise || undefined } };
}
