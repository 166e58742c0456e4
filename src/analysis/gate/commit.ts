/** A run against that of another commit, in which a scenario may well fail. */
import type { Rules } from '../../spec/gate-rules.js';
import type { Cell } from '../cell.js';
import type { MeasuredRun } from '../measure.js';
import { type BaselineCell, baselineCell, baselineOf } from './baseline.js';
import { judge } from './judge.js';
import type { Scope } from './matching.js';
import { cannot, type Finding, type GateResult, verdictOf } from './verdict.js';

export interface CommitRun {
  ref: string;
  run: MeasuredRun;
  /** The scenarios that the commit does not have as they are now. */
  newScenarios: string[];
  /** What the comparison cannot show. */
  findings: Finding[];
  /** What to say when a tool does not work there. */
  hint: string;
}

export function judgeAgainst(run: MeasuredRun, commit: CommitRun, rules: Rules, scope: Scope): GateResult {
  const { ref, newScenarios, hint } = commit;
  const failed = commit.run.cells.filter(({ status }) => status === 'failed');
  // A new step may call a tool that the commit lacks. Its definitions were still listed, and are compared.
  const isExpected = ({ scenario, trial }: Cell): boolean =>
    newScenarios.includes(scenario.name) && trial.connectMs > 0;
  const now = baselineOf(run).cells;
  const cells = commit.run.cells.flatMap((cell): BaselineCell[] => {
    if (!failed.includes(cell)) return [baselineCell(cell)];
    const same = now.find(({ scenario, driver }) => scenario === cell.scenario.name && driver === cell.driver.name);
    if (!same || !isExpected(cell)) return [];
    const { steps, taskTokens, uncountedBytes } = same;
    return [{ ...baselineCell(cell, true), status: 'passed', steps, taskTokens, uncountedBytes }];
  });
  const ofFailed = failed.map(
    (cell): Finding => ({
      scenario: cell.scenario.name,
      driver: cell.driver.label,
      ...(isExpected(cell)
        ? {
            kind: 'note',
            message: `It is new and fails at ${ref}, so only the definitions are compared: ${cell.trial.reason}`,
          }
        : cannot(`It fails at ${ref}, so it cannot be compared.${hint} The cause: ${cell.trial.reason}`)),
    }),
  );
  const result = judge(run, { ...baselineOf(commit.run), cells }, rules, { ...scope, isOpenEnded: true });
  const isExplained = ({ kind, scenario, driver }: Finding): boolean =>
    kind === 'note' && ofFailed.some((each) => each.scenario === scenario && each.driver === driver);
  const findings = [...result.findings.filter((finding) => !isExplained(finding)), ...ofFailed, ...commit.findings];
  return { ...result, findings, verdict: verdictOf(findings) };
}
