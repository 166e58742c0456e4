/**
 * gate: a run against its baseline and rules. It assumes that a broken tool is often cheap, and that a check can be
 * empty, so whatever it cannot vouch for is `cannot-compare` and never a pass.
 */

import { byDriver } from '../../recording/groups.js';
import type { Rules } from '../../spec/gate-rules.js';
import type { Cell } from '../cell.js';
import { totalOf } from '../count/counts.js';
import { exceeds, limitsFor } from '../count/tolerance.js';
import { type Advised, explainCells } from '../explain/explanation.js';
import type { MeasuredRun } from '../measure.js';
import type { Baseline, BaselineCell } from './baseline.js';
import { budgetsIn, checkBudgets, guessWarnings, spentOn } from './budgets.js';
import { numbered } from './changes.js';
import { checkCoverage, checkWholeness, doubtfulRules } from './coverage.js';
import { compareCell, type CellChange } from './growth.js';
import { checkLatency } from './latency.js';
import { counterpart, type Scope, unmatchedCells } from './matching.js';
import { oldBaselineWarning } from './older.js';
import { affects, settingChanges } from './settings.js';
import { checkStability } from './stability.js';
import { cannot, type Finding, type GateResult, regression, type Remark, verdictOf } from './verdict.js';
import { cellWarnings, leftOutWarning } from './warnings.js';

const MOST_SAVINGS = 3;
const REMOVED: Remark = { kind: 'note', message: 'It has been removed, so it is not compared.' };

type Row = GateResult['cells'][number];

/** What is wrong with one cell, whatever the baseline. */
export function cellFaults(cell: Cell, rules: Rules): Remark[] {
  if (cell.status === 'failed') return [regression(`It failed: ${cell.trial.reason}`, 'repair')];
  for (const [host, { failure }] of Object.entries(cell.conversation.inShells ?? {}))
    if (failure) return [regression(`It failed in the shell of ${host}: ${failure}`, 'repair')];
  return cell.ranked ? checkStability(cell, limitsFor(rules, cell.scenario.name).tolerance) : [];
}

export function placed({ scenario, driver }: Cell, remarks: Remark[]): Finding[] {
  return remarks.map((remark) => ({ scenario: scenario.name, driver: driver.label, ...remark }));
}

function statusRemarks(before: BaselineCell | undefined, { status, trial }: Cell): Remark[] {
  if (!before) return [{ kind: 'note', message: 'It is new, so there is nothing to compare it with.' }];
  if (before.status === status || status === 'failed') return [];
  if (status === 'passed') return [{ kind: 'improvement', message: `It passes, and was ${before.status}.` }];
  if (before.status !== 'passed') return [];
  if (status === 'unsupported') return [regression(`It passed, and is now unsupported: ${trial.reason}`, 'accept')];
  return [cannot(`It passed, and is now ${trial.reason}.`, 'accept')];
}

/** `before` is the baseline's cell, if the two can be compared. */
function judgeCell(
  cell: Cell,
  before: BaselineCell | undefined,
  rules: Rules,
  run: MeasuredRun,
): CellChange & { row: Row; isCompared?: boolean } {
  const { tolerance, budgets } = limitsFor(rules, cell.scenario.name);
  const faults = cellFaults(cell, rules);
  const remarks = [...faults, ...(cell.ranked ? checkBudgets(cell, budgets, run) : [])];
  const earlier = before?.status === 'passed' ? before : undefined;
  const row = {
    scenario: cell.scenario.name,
    driver: cell.driver.label,
    status: cell.status,
    after: cell.ranked ? cell.tokens.total : undefined,
  };
  const spread = earlier?.spreads?.find(({ from, by }) => exceeds(by, from, tolerance));
  if (spread) {
    remarks.push(cannot(`It is unstable in the baseline, whose rounds differ by ${spread.by} tokens.`, 'accept'));
  } else if (earlier && cell.ranked && faults.length === 0) {
    const growth = compareCell(earlier, cell, tolerance);
    return { ...growth, remarks: [...remarks, ...growth.remarks], row: { ...row, ...growth.totals }, isCompared: true };
  }
  const isExact = earlier && !earlier.definitionsOnly && earlier.rules !== 2;
  return { remarks, causes: [], moved: [], row: { ...row, before: isExact ? totalOf(earlier) : undefined } };
}

/** With a baseline that has none of the run's cells, and no other rule, nothing could have failed. */
function nothingCompared(rules: Rules, run: MeasuredRun): Finding[] {
  const hasBudget = (cell: Cell): boolean =>
    budgetsIn(limitsFor(rules, cell.scenario.name).budgets).some((budget) => spentOn(budget, cell, run).length > 0);
  if (rules.latency || run.cells.some(hasBudget)) return [];
  return [
    cannot('No cell of the run has counts in the baseline, and no budget applies, so nothing was checked.', 'accept'),
  ];
}

/** Fewer tokens in one form can cost more on a host that shows the other. */
function onlyCostsMore({ bills }: Advised): boolean {
  return bills.some(({ usd }) => usd < 0) && !bills.some(({ usd }) => usd > 0);
}

function savingsFor(findings: Finding[], run: MeasuredRun): GateResult['savings'] {
  const isNamed = ({ scenario, driver }: Cell): boolean =>
    findings.some(
      (each) => each.kind === 'regression' && each.scenario === scenario.name && each.driver === driver.label,
    );
  const savings = explainCells(run.cells.filter(isNamed), run.terms, 'brief')
    .findings.filter((finding) => !onlyCostsMore(finding))
    .slice(0, MOST_SAVINGS);
  return savings.length > 0 ? savings : undefined;
}

export function judge(run: MeasuredRun, baseline: Baseline | undefined, rules: Rules, scope: Scope = {}): GateResult {
  const changes = baseline ? settingChanges(run, baseline) : [];
  const judged = run.cells.map((cell) => {
    const comparable = baseline && !changes.some((change) => affects(change, cell.scenario.name));
    const before = comparable ? counterpart(cell, run, baseline) : undefined;
    const { remarks, ...rest } = judgeCell(cell, before, rules, run);
    const findings = placed(cell, [...remarks, ...(comparable ? statusRemarks(before, cell) : [])]);
    return { ...rest, before, findings };
  });
  const { leftOut = [], gone = [] } = baseline ? unmatchedCells(run, baseline, scope) : {};
  // In a partial run the missing cells are explained already.
  const vanished = gone
    .filter(({ status }) => status === 'passed' && !run.partial)
    .map(({ scenario, label: driver }) => ({ scenario, driver }));
  const missing = 'It is in the baseline, and is missing from the run.';

  const isLeftOut = (label: string): boolean =>
    leftOut.some((cell) => cell.label === label) && !byDriver(run.cells).has(label);
  const latency =
    rules.latency && ![rules.latency.driver, rules.latency.against].some(isLeftOut) ? rules.latency : undefined;
  const findings = [
    ...checkWholeness(run, rules, scope),
    ...changes,
    ...checkCoverage(run, baseline, rules, scope),
    ...judged.flatMap((each) => each.findings).filter(({ kind }) => kind !== 'improvement' || !run.partial),
    ...vanished.map((where) => ({ ...where, ...(scope.isOpenEnded ? REMOVED : regression(missing, 'accept')) })),
    ...(latency ? checkLatency(run.cells, latency) : []),
  ];
  const rows = judged.map(({ row }) => row);
  const isSilent = verdictOf(findings) === 'pass' && !scope.hasGaps && !judged.some(({ isCompared }) => isCompared);
  if (baseline && isSilent) findings.push(...nothingCompared({ ...rules, latency }, run));
  return {
    verdict: verdictOf(findings),
    causes: numbered(judged.flatMap(({ causes }) => causes)),
    findings,
    moved: numbered(judged.flatMap(({ moved }) => moved)),
    warnings: [
      ...oldBaselineWarning(judged.flatMap(({ before }) => before ?? [])),
      ...doubtfulRules(run, baseline, rules, scope),
      ...leftOutWarning(leftOut),
      ...run.cells.flatMap(cellWarnings),
      ...run.cells.flatMap((cell) => guessWarnings(cell, limitsFor(rules, cell.scenario.name).budgets)),
    ],
    cells: [...rows, ...vanished.map((where) => ({ ...where, status: 'vanished' }))],
    savings: savingsFor(findings, run),
  };
}
