/** One cell against its earlier self: whether it grew, and where. */
import { percent, signed, whole } from '../../base/numbers.js';
import { exceeds, type Tolerance } from '../tolerance.js';
import type { Baseline, BaselineCell, BaselineText } from './baseline.js';
import { shortDiff } from './text-record.js';
import type { Cause, Remark } from './verdict.js';

export interface Side {
  baseline: Baseline;
  cell: BaselineCell;
}

type BaselineTexts = Record<string, BaselineText>;
type Place = Omit<Cause, 'tokens' | 'diff'>;

/** The texts that grew. `placeOf` gives the step, part and subject that a key stands for. */
function grown(before: BaselineTexts, after: BaselineTexts, placeOf: (key: string) => Place): Cause[] {
  return Object.entries(after).flatMap(([key, entry]) => {
    const earlier = Object.hasOwn(before, key) ? before[key] : undefined;
    const tokens = entry.tokens - (earlier?.tokens ?? 0);
    return tokens > 0 ? [{ ...placeOf(key), tokens, diff: shortDiff(earlier, entry) }] : [];
  });
}

function upfrontOf({ baseline, cell }: Side): BaselineTexts {
  return baseline.upfronts[cell.upfront ?? ''] ?? {};
}

/** The up-front text and the task are compared separately. The first is large enough to hide growth in the second. */
export function compareCell(before: Side, after: Side, tolerance: Tolerance): { remarks: Remark[]; causes: Cause[] } {
  const { scenario, driver, version } = after.cell;
  const versions = before.cell.version === version ? '' : `, from version ${before.cell.version} to ${version}`;
  const remarks: Remark[] = [];
  const grew = (name: string, field: 'upfrontTokens' | 'taskTokens'): boolean => {
    const [was, is] = [before.cell[field], after.cell[field]];
    if (!exceeds(Math.abs(is - was), was, tolerance)) return false;
    const size = `${signed(is - was)}${was > 0 ? `, ${percent(is / was - 1)}` : ''}`;
    const message = `${name} ${is > was ? 'grew' : 'shrank'} from ${whole(was)} to ${whole(is)} tokens (${size})${versions}.`;
    remarks.push({ kind: is > was ? 'regression' : 'improvement', message });
    return is > was;
  };
  const inUpfront = (subject: string): Place => ({ scenario, driver, step: 0, part: 'upfront', subject });
  const inStep = (key: string): Place => {
    const [step, part = ''] = key.split(' ');
    const subject = after.baseline.scenarios[scenario]?.steps[Number(step) - 1] ?? '';
    return { scenario, driver, step: Number(step), part, subject };
  };
  const causes = [
    ...(grew('The up-front text', 'upfrontTokens') ? grown(upfrontOf(before), upfrontOf(after), inUpfront) : []),
    ...(grew('The task', 'taskTokens') ? grown(before.cell.steps, after.cell.steps, inStep) : []),
  ];
  return { remarks, causes };
}
