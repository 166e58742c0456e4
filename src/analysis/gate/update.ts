/** From a run to the next baseline. */
import { listed } from '../../base/numbers.js';
import type { Rules } from '../../spec/gate-rules.js';
import type { MeasuredRun } from '../measure.js';
import { type Baseline, type BaselineCell, baselineOf } from './baseline.js';
import { checkCoverage, checkWholeness } from './coverage.js';
import { cellFaults, judge, placed } from './judge.js';
import { counterpart, type Scope, unmatchedCells } from './matching.js';
import { affects, settingChanges } from './settings.js';
import { cannot, type Finding, type GateResult } from './verdict.js';

/** Why this run must not become a baseline. It is empty when it may. */
export function objectionsToUpdate(
  run: MeasuredRun,
  earlier: Baseline | undefined,
  rules: Rules,
  scope: Scope,
): Finding[] {
  const kept = earlier ? unmatchedCells(run, earlier, scope).leftOut : [];
  const stale = (earlier ? settingChanges(run, earlier) : []).flatMap((change) => {
    const labels = new Set(kept.filter(({ scenario }) => affects(change, scenario)).map(({ label }) => label));
    const problem = `The flags leave out cells of ${listed([...labels])}, which would no longer fit. Update those too.`;
    return labels.size > 0 ? [{ ...change, ...cannot(`${change.message} ${problem}`) }] : [];
  });
  return [
    ...checkWholeness(run, rules, scope),
    ...checkCoverage(run, earlier, rules, scope),
    ...run.cells.flatMap((cell) => placed(cell, cellFaults(cell, rules))),
    ...stale,
  ];
}

/** The run's cells, and those of the earlier baseline that the flags left out, each in its old place. */
export function updatedBaseline(run: MeasuredRun, earlier: Baseline | undefined, scope: Scope): Baseline {
  const fresh = baselineOf(run);
  const kept = earlier ? unmatchedCells(run, earlier, scope).leftOut : [];
  if (!earlier || kept.length === 0) return fresh;
  const places = new Map(kept.map((cell) => [cell, earlier.cells.indexOf(cell)]));
  for (const [index, cell] of run.cells.entries()) {
    const replaced = counterpart(cell, run, earlier);
    places.set(fresh.cells[index] as BaselineCell, replaced ? earlier.cells.indexOf(replaced) : earlier.cells.length);
  }
  const cells = [...places].sort(([, a], [, b]) => a - b).map(([cell]) => cell);
  const scenarios = Object.entries({ ...earlier.scenarios, ...fresh.scenarios });
  return {
    ...fresh,
    cells,
    scenarios: Object.fromEntries(scenarios.filter(([name]) => cells.some(({ scenario }) => scenario === name))),
  };
}

/** The run beside the baseline that is made from it. */
export function judgeUpdate(run: MeasuredRun, next: Baseline, scope: Scope): GateResult {
  const result = judge(run, next, {}, scope);
  const message =
    "This stored run is from an earlier toolmeter, and lacks some of what is counted today. For a whole baseline, use --update without a run's folder.";
  const warnings = result.warnings.map((each) => (each.code === 'old-baseline' ? { ...each, message } : each));
  return { ...result, warnings };
}
