/** One cell against its earlier self: whether it grew, and where. */
import { percent, signed, whole } from '../../base/numbers.js';
import { exceeds, type Tolerance } from '../tolerance.js';
import type { Baseline, BaselineCell, BaselineText } from './baseline.js';
import { shortDiff } from './text-record.js';
import type { Cause, Finding } from './verdict.js';

export interface Side {
  baseline: Baseline;
  cell: BaselineCell;
}

function grown(
  before: Record<string, BaselineText>,
  after: Record<string, BaselineText>,
): { key: string; tokens: number; diff: string[] }[] {
  return Object.entries(after).flatMap(([key, entry]) => {
    const earlier = Object.hasOwn(before, key) ? before[key] : undefined;
    const tokens = entry.tokens - (earlier?.tokens ?? 0);
    return tokens > 0 ? [{ key, tokens, diff: shortDiff(earlier, entry) }] : [];
  });
}

function upfrontOf({ baseline, cell }: Side): Record<string, BaselineText> {
  return baseline.upfronts[cell.upfront ?? ''] ?? {};
}

/** Up-front text and the task are held apart, since the first is large enough to hide any growth in the second. */
export function compareCell(
  before: Side,
  after: Side,
  tolerance: Tolerance,
): { remarks: Pick<Finding, 'kind' | 'message'>[]; causes: Cause[] } {
  const where = { scenario: after.cell.scenario, driver: after.cell.driver };
  const steps = after.baseline.scenarios[after.cell.scenario]?.steps ?? [];
  const measures = [
    {
      name: 'The up-front text',
      field: 'upfrontTokens' as const,
      causes: () =>
        grown(upfrontOf(before), upfrontOf(after)).map(({ key, tokens, diff }) => ({
          ...where,
          step: 0,
          part: 'upfront',
          tokens,
          subject: key,
          diff,
        })),
    },
    {
      name: 'The task',
      field: 'taskTokens' as const,
      causes: () =>
        grown(before.cell.steps, after.cell.steps).map(({ key, tokens, diff }) => {
          const [step, part = ''] = key.split(' ');
          return { ...where, step: Number(step), part, tokens, subject: steps[Number(step) - 1] ?? '', diff };
        }),
    },
  ];
  const versions =
    before.cell.version === after.cell.version ? '' : `, from version ${before.cell.version} to ${after.cell.version}`;
  const changed = measures.flatMap(({ name, field, causes }) => {
    const [was, is] = [before.cell[field], after.cell[field]];
    if (!exceeds(Math.abs(is - was), was, tolerance)) return [];
    const size = `${signed(is - was)}${was > 0 ? `, ${percent(is / was - 1)}` : ''}`;
    const message = `${name} ${is > was ? 'grew' : 'shrank'} from ${whole(was)} to ${whole(is)} tokens (${size})${versions}.`;
    return [
      {
        kind: is > was ? ('regression' as const) : ('improvement' as const),
        message,
        causes: is > was ? causes() : [],
      },
    ];
  });
  return {
    remarks: changed.map(({ kind, message }) => ({ kind, message })),
    causes: changed.flatMap(({ causes }) => causes),
  };
}
