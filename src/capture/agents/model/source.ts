/** A live run: for each driver, one replay as the shortest path, and the model's trials in interleaved rounds. */

import { UserError } from '../../../base/errors.js';
import { counted } from '../../../base/numbers.js';
import type { Driver } from '../../../spec/driver/driver.js';
import { fillVariables } from '../../../spec/environment.js';
import { type CellRunner, type CellSetup, type Matrix, matrixSource } from '../../rounds.js';
import { type Capture, driverInfo, type Source } from '../../source.js';
import { runTrial, throwOwnFault, type TrialResult } from '../../trial.js';
import { replay } from '../scripted/source.js';
import { ModelAgent, type ModelSettings } from './agent.js';
import { isSwitch } from './guard.js';
import { ProviderError } from './provider.js';

export interface LiveSource extends Source {
  /** Why the run ended early, if it did. */
  problem?: string;
}

function replayLabel({ label }: Driver): string {
  return `${label} replay`;
}

/** The replay is billed for the same list of tools as the model gets. */
async function replayOf(setup: CellSetup, allowed: string[]): Promise<TrialResult> {
  const { trial, secrets } = await replay(setup, 'needed', new Map());
  const tools = trial.upfront.tools?.filter(({ name }) => allowed.includes(name) || !isSwitch(setup.driver, name));
  return { trial: { ...trial, label: replayLabel(setup.driver), upfront: { ...trial.upfront, tools } }, secrets };
}

export function liveSource(matrix: Matrix, settings: ModelSettings): LiveSource {
  // Nothing is stored until the model has answered once, so that a bad key does not replace an earlier run.
  const unstored: TrialResult[] = [];
  let answered = false;
  const store = (run: Capture): void => unstored.splice(0).forEach(({ trial, secrets }) => run.add(trial, secrets));

  const newRunner = (run: Capture): CellRunner => {
    let replayed: TrialResult | undefined;
    return async (setup, round) => {
      if (source.problem) return;
      if (!replayed) {
        unstored.push((replayed = await replayOf(setup, settings.allowed)));
        run.say(`${setup.scenario.name}, ${replayed.trial.label}: ${replayed.trial.status}`);
      }
      const { status, flags = [] } = replayed.trial;
      if (status === 'unsupported' || status === 'not-measured') return;
      // A scenario keeps its task as written, so that no secret is recorded. The model needs the values.
      const task = fillVariables(setup.scenario.task, (name) => run.env[name]);
      const result = await runTrial(setup, new ModelAgent(settings, task, flags));
      const { trial, secrets, error } = result;
      const turns = trial.agent?.turns.length ?? 0;
      const fault = error instanceof ProviderError ? error : undefined;
      const problem = fault && `${settings.access.host}: ${fault.message}`;
      answered ||= turns > 0;
      if (!answered) run.signal.throwIfAborted();
      if (!answered) throwOwnFault(result);
      if (!answered && problem) throw new UserError(problem);
      // Money was spent, so even a trial that was stopped is stored.
      unstored.push({ trial: { ...trial, round }, secrets });
      store(run);
      run.say(
        `Trial ${round + 1} of ${matrix.rounds}: ${trial.scenario}, ${trial.label}: ${trial.status} (${counted(turns, 'turn')})`,
      );
      run.signal.throwIfAborted();
      throwOwnFault(result);
      if (fault?.isPermanent) source.problem = problem;
    };
  };

  const rounds = matrixSource('live', { ...matrix, observe: 'needed' }, matrix.rounds, newRunner);
  const drivers = matrix.drivers.flatMap((driver) => [driver, { ...driver, label: replayLabel(driver) }]);
  const source: LiveSource = {
    ...rounds,
    header: { ...rounds.header, drivers: drivers.map(driverInfo) },
    capture: (run) => rounds.capture(run).then(() => store(run)),
  };
  return source;
}
