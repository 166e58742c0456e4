/** A live run: for each driver, the replay as the shortest path, and then a real agent's trials in interleaved rounds. */

import { UserError } from '../../base/errors.js';
import { counted } from '../../base/numbers.js';
import type { Policy } from '../../recording/format.js';
import type { Driver } from '../../spec/driver/driver.js';
import { fillVariables } from '../../spec/environment.js';
import { type CellRunner, type CellSetup, type Matrix, matrixSource } from '../rounds.js';
import { type Capture, driverInfo, type Source } from '../source.js';
import type { Agent } from '../trial-context.js';
import { runTrial, throwOwnFault, type TrialResult } from '../trial.js';
import { isSwitch } from './model/guard.js';
import { ProviderError } from './model/provider.js';
import { replay } from './scripted/source.js';

export interface LiveAgents {
  /** The endpoint or the host, as a message names it. */
  name: string;
  /** The tools, commands and options that reach outside the page, and that the user has turned on. */
  allowed: string[];
  /** It can chain its calls, so its style is worth knowing. */
  hasShell: boolean;
  /** `flags` are those that the replay needed to start the tool. */
  newAgent(task: string, flags: string[]): Agent;
}

export interface LiveSource extends Source {
  /** Why the run ended early, if it did. */
  problem?: string;
}

function replayLabel({ label }: Driver): string {
  return `${label} replay`;
}

/** The replay is billed for the same list of tools as the model gets. */
async function replayOf(setup: CellSetup, policy: Policy, allowed: string[]): Promise<TrialResult> {
  const { trial, secrets } = await replay(setup, policy, new Map());
  const tools = trial.upfront.tools?.filter(({ name }) => allowed.includes(name) || !isSwitch(setup.driver, name));
  const own = { label: replayLabel(setup.driver), upfront: { ...trial.upfront, tools } };
  return { trial: { ...trial, ...own, ...(policy === 'fluent' && { style: policy, round: 1 }) }, secrets };
}

export function liveSource(matrix: Matrix, agents: LiveAgents): LiveSource {
  // Nothing is stored until the model has answered once, so that a bad key does not replace an earlier run.
  const unstored: TrialResult[] = [];
  let answered = false;
  const store = (run: Capture): void => unstored.splice(0).forEach(({ trial, secrets }) => run.add(trial, secrets));

  const newRunner = (run: Capture): CellRunner => {
    let replayed: TrialResult | undefined;
    return async (setup, pass) => {
      if (source.problem) return;
      if (!replayed) {
        unstored.push((replayed = await replayOf(setup, 'needed', agents.allowed)));
        run.say(`${setup.scenario.name}, ${replayed.trial.label}: ${replayed.trial.status}`);
        if (agents.hasShell && replayed.trial.status === 'passed')
          unstored.push(await replayOf(setup, 'fluent', agents.allowed));
        return;
      }
      const { status, flags = [] } = replayed.trial;
      if (status === 'unsupported' || status === 'not-measured') return;
      // A scenario keeps its task as written, so that no secret is recorded. The model needs the values.
      const task = fillVariables(setup.scenario.task, (name) => run.env[name]);
      const result = await runTrial(setup, agents.newAgent(task, flags));
      const { trial, secrets, error } = result;
      const turns = trial.agent?.turns.length ?? 0;
      const fault = error instanceof ProviderError ? error : undefined;
      const problem = fault && `${agents.name}: ${fault.message}`;
      answered ||= turns > 0;
      if (!answered) run.signal.throwIfAborted();
      if (!answered) throwOwnFault(result);
      if (!answered && problem) throw new UserError(problem);
      // Money was spent, so even a trial that was stopped is stored.
      unstored.push({ trial: { ...trial, round: pass - 1 }, secrets });
      store(run);
      const outcome = `${trial.status} (${counted(agents.hasShell ? trial.calls.length : turns, agents.hasShell ? 'call' : 'turn')})`;
      run.say(`Trial ${pass} of ${matrix.rounds}: ${trial.scenario}, ${trial.label}: ${outcome}`);
      run.signal.throwIfAborted();
      throwOwnFault(result);
      if (fault?.isPermanent) source.problem = problem;
    };
  };

  // The first pass has the replays, so that nothing is paid for before every tool has been tried.
  const rounds = matrixSource('live', { ...matrix, observe: 'needed', isLive: true }, matrix.rounds + 1, newRunner);
  const drivers = matrix.drivers.flatMap((driver) => [driver, { ...driver, label: replayLabel(driver) }]);
  const source: LiveSource = {
    ...rounds,
    header: { ...rounds.header, drivers: drivers.map(driverInfo) },
    capture: (run) => rounds.capture(run).then(() => store(run)),
  };
  return source;
}
