/** A run against that of another commit, in which a scenario may well fail. */
import type { Rules } from '../../spec/gate-rules.js';
import type { Cell } from '../cell.js';
import type { MeasuredRun } from '../measure.js';
import { type BaselineCell, baselineCell, baselineOf } from './baseline.js';
import { judge, placed } from './judge.js';
import type { Scope } from './matching.js';
import { cannot, type Finding, type GateResult, type Remark, verdictOf } from './verdict.js';

export interface CommitRun {
  ref: string;
  /** It is absent when the commit could not be measured. */
  run?: MeasuredRun;
  /** The scenarios that the commit does not have as they are now. */
  newScenarios: string[];
  /** The cells in which both runs met the same code, so that the commit's count is unknown. */
  sameCode: Finding[];
  findings: Finding[];
  /** What to say when a tool does not work there. */
  hint: string;
}

function covers({ scenario, driver }: Finding, place: Pick<Finding, 'scenario' | 'driver'>): boolean {
  return (scenario ?? place.scenario) === place.scenario && (driver ?? place.driver) === place.driver;
}

function isOf({ scenario, driver }: Cell, finding: Finding): boolean {
  return covers(finding, { scenario: scenario.name, driver: driver.label });
}

export function judgeAgainst(run: MeasuredRun, commit: CommitRun, rules: Rules, scope: Scope): GateResult {
  const { ref, newScenarios, hint } = commit;
  const all = commit.run?.cells ?? [];
  const failed = all.filter(({ status }) => status === 'failed');
  // A program that the commit lacks also comes from nowhere, and its failure says more.
  const sameCode = commit.sameCode.filter(
    (each) => !each.scenario || !each.driver || !failed.some((cell) => isOf(cell, each)),
  );
  const measured = all.filter((cell) => !sameCode.some((each) => isOf(cell, each)));
  // A new step may call a tool that the commit lacks. Its definitions were still listed, and are compared.
  const isExpected = ({ scenario, trial }: Cell): boolean =>
    newScenarios.includes(scenario.name) && trial.connectMs > 0;
  const cells = measured.flatMap((cell): BaselineCell[] => {
    if (cell.status !== 'failed') return [baselineCell(cell)];
    return isExpected(cell) ? [{ ...baselineCell(cell, true), status: 'passed', definitionsOnly: true }] : [];
  });
  const whyFailed = (cell: Cell): Remark =>
    isExpected(cell)
      ? {
          kind: 'note',
          message: `It is new and fails at ${ref}, so only the definitions are compared: ${cell.trial.reason}`,
        }
      : cannot(`It fails at ${ref}, so it cannot be compared.${hint} The cause: ${cell.trial.reason}`, 'accept');
  const gaps = [...failed.flatMap((cell) => placed(cell, [whyFailed(cell)])), ...sameCode];
  const baseline = commit.run && { ...baselineOf(commit.run), cells };
  const result = judge(run, baseline, rules, { ...scope, isOpenEnded: true, hasGaps: verdictOf(gaps) !== 'pass' });
  const isExplained = (finding: Finding): boolean =>
    finding.kind === 'note' && gaps.some((gap) => covers(gap, finding));
  const findings = [...result.findings.filter((finding) => !isExplained(finding)), ...gaps, ...commit.findings];
  return { ...result, findings, verdict: verdictOf(findings) };
}
