/** What must be the same in a run and in its baseline for their counts to be compared. */
import { mayBeSame } from '../../base/secrets/mask.js';
import { REFERENCE_TOKENIZER } from '../../recording/format.js';
import type { MeasuredRun } from '../measure.js';
import { type Baseline, outlinesOf } from './baseline.js';
import { cannot, type Finding } from './verdict.js';

type Outline = Baseline['scenarios'][string];

function listChange(noun: string, was: string[] = [], is: string[] = []): string | undefined {
  const at = (was.length > is.length ? was : is).findIndex((_, index) => !mayBeSame(was[index] ?? '', is[index] ?? ''));
  const shown = (text: string | undefined): string => (text ? `“${text}”` : 'absent');
  return at < 0 ? undefined : `${noun} ${at + 1} was ${shown(was[at])}, and is ${shown(is[at])}`;
}

function scenarioChange(before: Outline, after: Outline, usesVolatile: boolean): string | undefined {
  return (
    listChange('step', before.steps, after.steps) ??
    listChange('check', before.checks, after.checks) ??
    (usesVolatile ? listChange('volatile pattern', before.volatile, after.volatile) : undefined) ??
    (mayBeSame(before.task, after.task) ? undefined : `the task was “${before.task}”, and is “${after.task}”`)
  );
}

/** A finding with no scenario is about every cell. */
export function settingChanges(run: MeasuredRun, baseline: Baseline): Finding[] {
  const settings = [
    ['policy', baseline.observe, run.header.observe],
    ['tokenizer', baseline.tokenizer, REFERENCE_TOKENIZER],
  ].flatMap(([name, was, is]) => (was === is ? [] : [cannot(`The ${name} was "${was}", and is "${is}".`, 'accept')]));
  const earlier = new Map(Object.entries(baseline.scenarios));
  const scenarios = Object.entries(outlinesOf(run)).flatMap(([scenario, after]) => {
    const before = earlier.get(scenario);
    const usesVolatile = baseline.cells.some((cell) => cell.scenario === scenario && cell.rules !== 1);
    const change = before && scenarioChange(before, after, usesVolatile);
    return change ? [{ scenario, ...cannot(`The scenario changed: ${change}.`, 'accept') }] : [];
  });
  return [...settings, ...scenarios];
}

export function affects({ scenario }: Finding, name: string): boolean {
  return scenario === undefined || scenario === name;
}
