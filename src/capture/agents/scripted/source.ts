/** A replay: the scripted agent takes each scenario's steps through each driver. */

import { counted } from '../../../base/numbers.js';
import type { Policy, Trial } from '../../../recording/format.js';
import { planCell } from '../../../spec/driver/plan.js';
import type { Scenario } from '../../../spec/scenario/scenario.js';
import { reportProgress } from '../../../system/context.js';
import { findProgram } from '../../../system/programs.js';
import { type CellSetup, type Matrix, matrixSource } from '../../rounds.js';
import type { Capture, Source } from '../../source.js';
import type { HostShell } from '../../trial-context.js';
import { resultWith, runTrial, throwOwnFault, type TrialResult } from '../../trial.js';
import { scriptedAgent } from './agent.js';
import { type Pauses, Rehearsal } from './observer.js';
import { lastTaskOf } from './warm.js';

const MAX_REHEARSALS = 4;
/** On a busy machine, the first page may load before the harness has reached the browser. */
const MAX_LATE_STARTS = 2;

/** A server that toolmeter does not serve itself remembers what the steps did the first time. */
function withRehearsalHint(result: TrialResult, { site, before }: Scenario): TrialResult {
  if (result.trial.status !== 'failed' || site?.kind !== 'url') return result;
  const remedy = before.length > 0 ? 'Check that "before" undoes them.' : 'Reset the site with "before".';
  const reason = `${result.trial.reason} The steps had already run in a rehearsal, whose side effects may be the cause. ${remedy}`;
  return { ...result, trial: { ...result.trial, reason } };
}

/** One counted trial of a cell, after as many rehearsals as its late content takes. A failure of the tool is a result. */
export async function replay(setup: CellSetup, policy: Policy, pauses: Pauses): Promise<TrialResult> {
  const { scenario, driver, signal } = setup;
  if (driver.absent) return resultWith(setup, 'not-measured', driver.absent);
  const plan = planCell(scenario, driver);
  if ('unsupported' in plan) return resultWith(setup, 'unsupported', plan.unsupported);
  const missing = plan.programs.find((program) => !findProgram(program, process.env));
  if (missing) return resultWith(setup, 'not-measured', `not measured: it needs ${missing}, which this machine lacks`);

  const briefSteps = (): number => [...pauses.values()].filter(({ isBrief }) => isBrief).length;
  for (let rehearsals = 0, lateStarts = 0; rehearsals <= MAX_REHEARSALS + briefSteps() + lateStarts; rehearsals++) {
    const agent = scriptedAgent(scenario.steps, plan, policy, pauses, scenario.waitSeconds * 1000);
    const result = await runTrial(setup, agent);
    if (result.error) signal.throwIfAborted();
    throwOwnFault(result);
    if (result.wasLate && lateStarts < MAX_LATE_STARTS) lateStarts++;
    else if (!(result.error instanceof Rehearsal)) return rehearsals > 0 ? withRehearsalHint(result, scenario) : result;
  }
  const reason = `after ${MAX_REHEARSALS} rehearsals, no pause was long enough for the page's late content.`;
  return resultWith(setup, 'failed', reason);
}

/** Many CLIs print less when they see one host's variables. The shipped ones print the same in every host. */
function otherShells({ driver, scenario, shell }: CellSetup, { shells }: Matrix): HostShell[] {
  if (driver.settings.transport !== 'cli' || !driver.file || scenario.steps.length === 0) return [];
  return shells.filter((each) => each !== shell);
}

/** The trials of one cell, with what they learn from each other. */
class CellReplay {
  /** Once a cell has not passed, more rounds would show nothing new. */
  isOver = false;
  private readonly pauses: Pauses = new Map();
  /** Where the rounds run, if that is not the first host's shell. */
  private shell: HostShell | undefined;
  private failedIn: (HostShell | undefined)[] = [];

  constructor(
    private readonly matrix: Matrix,
    private readonly run: Capture,
  ) {}

  /** A task that fails in one host's shell may pass in another's, and then has its rounds there. */
  async round(setup: CellSetup, round: number): Promise<TrialResult> {
    const first = await this.inShell(setup, this.shell ?? setup.shell);
    const failures = new Map([[setup.shell, first]]);
    for (const shell of round === 0 && first.trial.status === 'failed' ? otherShells(setup, this.matrix) : []) {
      const result = await this.inShell(setup, shell);
      if (result.trial.status === 'passed') {
        for (const [where, failure] of failures) this.addRepeat(failure, { host: where?.host });
        [this.shell, this.failedIn] = [shell, [...failures.keys()]];
        return result;
      }
      failures.set(shell, result);
    }
    return first;
  }

  /** The trials that follow the rounds. They are not timed. */
  async repeat(given: CellSetup): Promise<void> {
    const setup = { ...given, shell: this.shell ?? given.shell };
    for (const shell of otherShells(setup, this.matrix).filter((each) => !this.failedIn.includes(each)))
      this.addRepeat(await this.inShell(setup, shell), { host: shell.host });
    if (!this.matrix.alsoFluent || setup.driver.settings.reference || setup.scenario.steps.length === 0) return;
    this.addRepeat(await replay(setup, 'fluent', new Map(this.pauses)), { style: 'fluent' });
  }

  private inShell(setup: CellSetup, shell: HostShell | undefined): Promise<TrialResult> {
    return replay({ ...setup, shell }, setup.driver.observe ?? this.matrix.observe, this.pauses);
  }

  private addRepeat({ trial, secrets }: TrialResult, kind: Pick<Trial, 'host' | 'style'>): void {
    this.run.add({ ...trial, round: this.matrix.rounds, ...kind }, secrets);
  }
}

export function replaySource(matrix: Matrix): Source {
  const { scenarios, drivers, rounds } = matrix;
  const lastTasks = new Map(
    drivers.map((driver) => [
      driver,
      matrix.timesOneCall && matrix.jobs === 1 && lastTaskOf(driver, drivers, scenarios),
    ]),
  );
  let started = 0;
  let repeated = 0;
  let done = 0;
  let planned = scenarios.length * drivers.length * rounds;
  const report = (run: Capture, { scenario, label, status, calls }: Trial, round: number): void => {
    if (status !== 'passed') planned -= rounds - round - 1;
    const detail = status === 'passed' ? ` (${counted(calls.length, 'call')})` : '';
    done++;
    reportProgress(
      run,
      done,
      Math.max(planned, done),
      `round ${round + 1} of ${rounds}: ${scenario}, ${label}: ${status}${detail}`,
    );
  };
  return matrixSource('replay', matrix, rounds + 1, (run) => {
    const cell = new CellReplay(matrix, run);
    return async (setup, round) => {
      if (started++ === 0) reportProgress(run, 0, planned, 'starting');
      // The repeats come after every round of the run, so that what they do to a site changes no round.
      if (round === rounds && repeated++ === 0 && matrix.alsoFluent)
        run.say('One more round, untimed, in the fluent style.');
      if (round === rounds) return cell.isOver ? undefined : cell.repeat(setup);
      const timesOneCall = round === rounds - 1 && lastTasks.get(setup.driver) === setup.scenario;
      const result = !cell.isOver && (await cell.round({ ...setup, timesOneCall }, round));
      if (!result || cell.isOver) return;
      cell.isOver = result.trial.status !== 'passed';
      run.add({ ...result.trial, round }, result.secrets);
      if (!cell.isOver && result.savedState) matrix.onState?.(result.savedState);
      report(run, result.trial, round);
    };
  });
}
