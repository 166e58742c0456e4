/** A run against its baseline and rules. */
import { didYouMean } from '../../base/nearest.js';
import { listed } from '../../base/numbers.js';
import type { Rules } from '../../spec/gate-rules.js';
import { type Cell, taskTokens } from '../cell.js';
import { byScenario } from '../compare.js';
import type { MeasuredRun } from '../measure.js';
import { exceeds, limitsFor, type Tolerance } from '../tolerance.js';
import { type Baseline, type BaselineCell, baselineOf } from './baseline.js';
import { compareCell } from './growth.js';
import { checkBudgets, checkLatency } from './limits.js';
import { type Cause, cannot, type Finding, type GateResult, type Remark, regression, verdictOf } from './verdict.js';

type ScenarioOutline = Baseline['scenarios'][string];

function listChange(noun: string, was: string[], is: string[]): string | undefined {
  const at = (was.length > is.length ? was : is).findIndex((_, index) => was[index] !== is[index]);
  const shown = (text: string | undefined): string => (text ? `“${text}”` : 'absent');
  return at < 0 ? undefined : `${noun} ${at + 1} was ${shown(was[at])}, and is ${shown(is[at])}`;
}

function scenarioChange(before: ScenarioOutline, after: ScenarioOutline): string | undefined {
  const task = before.task === after.task ? undefined : `the task was “${before.task}”, and is “${after.task}”`;
  return listChange('step', before.steps, after.steps) ?? listChange('check', before.checks, after.checks) ?? task;
}

/** The same driver at the same version if there is one, else at the baseline's last: comparing versions is the point. */
function counterpart(cell: BaselineCell, baseline: Baseline): BaselineCell | undefined {
  const same = baseline.cells.filter(({ scenario, driver }) => scenario === cell.scenario && driver === cell.driver);
  return (
    same.find(({ label }) => label === cell.label) ??
    same.find(({ version }) => version === cell.version) ??
    same.at(-1)
  );
}

/** What is wrong with the run as a whole, whatever the baseline. */
function runFindings({ partial, missingShards, header, cells }: MeasuredRun, rules: Rules): Finding[] {
  if (missingShards.length > 0) return [cannot(`The run lacks shard ${listed(missingShards)}.`)];
  if (partial) return [cannot('The run was cut off.')];
  const names = header.scenarios.map(({ name }) => name);
  const unknown = Object.keys(rules.scenarios ?? {}).filter((name) => !names.includes(name));
  const findings = unknown.map((name) =>
    cannot(`The rules name the scenario "${name}", which is not in the run.${didYouMean(name, names)}`),
  );
  return cells.some(wasRun) ? findings : [cannot('No cell of the run was measured.'), ...findings];
}

function wasRun({ status }: Cell): boolean {
  return status === 'passed' || status === 'failed';
}

/** What is wrong with one cell, whatever the baseline. */
function cellRemarks({ status, trial, tokenRange: [lowest, highest], tokens }: Cell, tolerance: Tolerance): Remark[] {
  if (status === 'failed') return [regression(`It failed: ${trial.reason}`)];
  if (!exceeds(highest - lowest, taskTokens(tokens), tolerance)) return [];
  const remedy = 'Make the page the same on every load, or widen the tolerance.';
  return [cannot(`It is unstable: its rounds cost from ${lowest} to ${highest} tokens. ${remedy}`)];
}

function statusRemarks(before: BaselineCell | undefined, { status, trial }: Cell): Remark[] {
  if (!before) return [{ kind: 'note', message: 'It is new, so there is nothing to compare it with.' }];
  if (before.status === status || status === 'failed') return [];
  if (status === 'passed') return [{ kind: 'improvement', message: `It passes, and was ${before.status}.` }];
  if (before.status !== 'passed') return [];
  if (status === 'unsupported') return [regression(`It passed, and is now unsupported: ${trial.reason}`)];
  return [cannot(`It passed, and is now ${trial.reason}.`)];
}

function settingChanges(before: Baseline, after: Baseline): Finding[] {
  const names = { observe: 'policy', tokenizer: 'tokenizer' };
  const changed = (['observe', 'tokenizer'] as const).filter((key) => before[key] !== after[key]);
  return changed.map((key) => cannot(`The ${names[key]} was "${before[key]}", and is "${after[key]}".`));
}

/** Why this run must not become a baseline; empty when it may. */
export function objectionsToUpdate(run: MeasuredRun, rules: Rules): Finding[] {
  const own = run.cells.flatMap((cell) => {
    const where = { scenario: cell.scenario.name, driver: cell.driver.label };
    return cellRemarks(cell, limitsFor(rules, where.scenario).tolerance).map((remark) => ({ ...where, ...remark }));
  });
  return [...runFindings(run, rules), ...own];
}

export function judge(run: MeasuredRun, baseline: Baseline | undefined, rules: Rules): GateResult {
  const now = baselineOf(run);
  const settings = baseline ? settingChanges(baseline, now) : [];
  const findings = [...objectionsToUpdate(run, rules), ...settings];
  const changed = new Set<string>();
  for (const [scenario, after] of Object.entries(now.scenarios)) {
    const before = baseline && Object.hasOwn(baseline.scenarios, scenario) && baseline.scenarios[scenario];
    const change = before && scenarioChange(before, after);
    if (change) changed.add(scenario);
    if (change) findings.push({ scenario, ...cannot(`The scenario changed: ${change}.`) });
  }

  const causes: Cause[] = [];
  const unmatched = new Set(baseline?.cells);
  const cells: GateResult['cells'] = run.cells.map((cell, index) => {
    const current = now.cells[index] as BaselineCell;
    const where = { scenario: current.scenario, driver: current.label };
    const { tolerance, budgets } = limitsFor(rules, where.scenario);
    const before = baseline && counterpart(current, baseline);
    if (before) unmatched.delete(before);
    const comparable = settings.length === 0 && !changed.has(where.scenario);
    const remarks = [
      ...(cell.ranked ? checkBudgets(cell, budgets) : []),
      ...(baseline && comparable ? statusRemarks(before, cell) : []),
    ];
    const counts = comparable && before?.status === 'passed';
    if (counts && exceeds(before.spread ?? 0, before.taskTokens, tolerance)) {
      remarks.push(cannot(`It is unstable in the baseline, whose rounds differ by ${before.spread} tokens.`));
    } else if (baseline && counts && cell.ranked && cellRemarks(cell, tolerance).length === 0) {
      const growth = compareCell({ baseline, cell: before }, { baseline: now, cell: current }, tolerance);
      remarks.push(...growth.remarks);
      causes.push(...growth.causes);
    }
    findings.push(...remarks.map((remark) => ({ ...where, ...remark })));
    return {
      ...where,
      status: cell.status,
      before: counts ? before.upfrontTokens + before.taskTokens : undefined,
      after: cell.ranked ? cell.tokens.total : undefined,
    };
  });

  // In a partial run the missing cells are explained already.
  for (const { scenario, label: driver, status } of run.partial ? [] : unmatched) {
    if (status !== 'passed') continue;
    const message = 'It is in the baseline, and is missing from the run. If that is intended, update the baseline.';
    findings.push({ scenario, driver, ...regression(message) });
    cells.push({ scenario, driver, status: 'vanished' });
  }
  // With no baseline to say that it never ran, a scenario that no driver can do would slip under every budget.
  for (const [scenario, own] of baseline ? [] : byScenario(run.cells)) {
    if (own.some(wasRun)) continue;
    findings.push({ scenario, ...cannot(`No driver ran it: ${own[0]?.trial.reason}`) });
  }
  if (rules.latency) findings.push(...checkLatency(run.cells, rules.latency));
  return { verdict: verdictOf(findings), causes: causes.sort((a, b) => b.tokens - a.tokens), findings, cells };
}
