/** A check that checked nothing has not passed. */
import { didYouMean } from '../../base/nearest.js';
import { listed } from '../../base/numbers.js';
import { byDriver, byScenario } from '../../recording/groups.js';
import { warnIf, type Warning } from '../../recording/warning.js';
import type { Budgets, Rules } from '../../spec/gate-rules.js';
import type { Cell } from '../cell.js';
import type { MeasuredRun } from '../measure.js';
import type { Baseline } from './baseline.js';
import { type Budget, budgetsIn, spentOn } from './budgets.js';
import { type Scope, unmatchedCells } from './matching.js';
import { cannot, type Finding } from './verdict.js';

export function wasRun({ status }: Cell): boolean {
  return status === 'passed' || status === 'failed';
}

/** What leaves nothing to judge, or only a part. */
export function checkWholeness(
  { partial, missingShards, header, cells }: MeasuredRun,
  rules: Rules,
  scope: Scope,
): Finding[] {
  if (missingShards.length > 0) return [cannot(`The run lacks shard ${listed(missingShards)}.`, 'rerun')];
  if (partial) return [cannot('The run was cut off.', 'rerun')];
  const names = header.scenarios.map(({ name }) => name);
  const unknown = scope.scenarios ? [] : Object.keys(rules.scenarios ?? {}).filter((name) => !names.includes(name));
  const findings = unknown.map((name) =>
    cannot(`The rules name the scenario "${name}", which is not in the run.${didYouMean(name, names)}`, 'rules'),
  );
  return cells.some(wasRun) ? findings : [cannot('No cell of the run was measured.', 'rules'), ...findings];
}

/** When flags choose the scenarios, a name that the baseline lacks too is either mistyped or new. */
export function doubtfulRules(run: MeasuredRun, baseline: Baseline | undefined, rules: Rules, scope: Scope): Warning[] {
  const names = [...run.header.scenarios.map(({ name }) => name), ...Object.keys(baseline?.scenarios ?? {})];
  return Object.keys((scope.scenarios && rules.scenarios) || {}).flatMap((name) =>
    warnIf(
      !names.includes(name),
      'checked-nothing',
      `The rules name the scenario "${name}", which is in neither the run nor the baseline.${didYouMean(name, names)}`,
    ),
  );
}

function whyIdle({ kind, subject }: Budget, cells: Cell[]): string {
  const tools = cells.flatMap(({ trial }) => trial.upfront.tools?.map(({ name }) => name) ?? []);
  const reasons: Partial<Record<keyof Budgets, string>> = {
    upfront: 'there is no up-front text.',
    largestReply: 'no call was made.',
    snapshot: 'no snapshot was read.',
    outputSchemas: 'no tool has an output schema.',
    tools: `no server lists that tool.${didYouMean(subject, tools)}`,
    steps: `no call was made at step ${subject}.`,
  };
  return reasons[kind] ?? 'no cell has tokens.';
}

function idleBudgets(budgets: Budgets | undefined, cells: Cell[], run: MeasuredRun): Finding[] {
  // A cell that failed may not have come as far as what the budget is for. Its failure is reported already.
  if (!cells.some(wasRun) || cells.some(({ status }) => status === 'failed')) return [];
  return budgetsIn(budgets)
    .filter((budget) => budget.kind !== 'usd' || !cells.some(({ ranked }) => ranked))
    .filter((budget) => cells.every((cell) => spentOn(budget, cell, run).length === 0))
    .map((budget) => cannot(`The budget "${budget.name}" applies to nothing: ${whyIdle(budget, cells)}`, 'rules'));
}

/** The scenarios, drivers and budgets that the run gave nothing to check. */
export function checkCoverage(run: MeasuredRun, baseline: Baseline | undefined, rules: Rules, scope: Scope): Finding[] {
  if (run.partial) return [];
  const rows = [...byScenario(run.cells)];
  const isRunElsewhere = (name: string): boolean =>
    !!scope.drivers && !!baseline?.cells.some(({ scenario, status }) => scenario === name && status === 'passed');
  const unrun = rows
    .filter(([name, own]) => !own.some(wasRun) && !isRunElsewhere(name))
    .map(([scenario, own]) => ({ scenario, ...cannot(`No driver ran it: ${own[0]?.trial.reason}`, 'rules') }));
  const idleDrivers = [...byDriver(run.cells)]
    .filter(
      ([, own]) => !scope.scenarios && run.cells.some(wasRun) && own.every(({ status }) => status === 'unsupported'),
    )
    .map(([label, own]) =>
      cannot(`The driver ${label} can do none of the scenarios: ${own[0]?.trial.reason}`, 'rules'),
    );
  // What a budget is for may be in a cell that the flags left out.
  const leftOut = baseline ? unmatchedCells(run, baseline, scope).leftOut : [];
  const ofScenarios = rows.flatMap(([scenario, own]) =>
    idleBudgets(
      leftOut.some((cell) => cell.scenario === scenario) ? {} : rules.scenarios?.[scenario]?.budgets,
      own,
      run,
    ).map((finding) => ({ scenario, ...finding })),
  );
  return [
    ...unrun,
    ...idleDrivers,
    ...idleBudgets(leftOut.length > 0 ? {} : rules.budgets, run.cells, run),
    ...ofScenarios,
  ];
}
