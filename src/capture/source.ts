/**
 * capture: talks to tools, sites and models, and writes down what happened. It assumes that a tool may be wrong about
 * its own success, so checks are made outside the tool. It never counts or prices: that would put an estimate in the
 * recording, and its time on the clock.
 */

import type { Secret } from '../base/secrets/mask.js';
import type { DriverInfo, Header, RunOrigin, ScenarioInfo, Trial } from '../recording/format.js';
import { type Driver, isBridged } from '../spec/driver/driver.js';
import type { Scenario, Step } from '../spec/scenario/scenario.js';
import type { Context } from '../system/context.js';

/** What a source is given while its run is recorded. */
export interface Capture extends Context {
  /** The path of the browser's executable, if the source asked for one. */
  browser?: string;
  /** Masks and stores a trial. `secrets` are those of this trial alone. */
  add(trial: Trial, secrets?: Secret[]): void;
}

/** Anything that yields trials: a replay, a live model, transcripts, or a crowd of agents. */
export interface Source {
  header: Omit<Header, keyof RunOrigin>;
  needsBrowser: boolean;
  /** Adds each trial as it ends. Trials may run side by side, which is why this is not an iterator. */
  capture(run: Capture): Promise<void>;
}

/** The step fails unless its reply, or the look that it takes, holds something that the scenario names. */
function checksReply({ verb, custom, shows = '', keep = {} }: Step): boolean {
  return (
    shows.trim() !== '' || Object.keys(keep).length > 0 || (!custom && ['screenshot', 'responsive'].includes(verb))
  );
}

function readsPage({ verb, custom, targets, batch }: Step): boolean {
  return !custom && verb !== 'gone' && (verb === 'see' || !!batch || Object.keys(targets).length > 0);
}

export function scenarioInfo({
  name,
  task,
  tags,
  size,
  application,
  outline,
  steps,
  volatile,
}: Scenario): ScenarioInfo {
  // A step that finds something on the page also checks the page that the step before it gave.
  const checked = steps.flatMap((step, index) =>
    checksReply(step) || steps.slice(index, index + 2).some(readsPage) ? [index] : [],
  );
  const viewed = steps.flatMap(({ view }, index) => (view ? [index] : []));
  return { name, task, tags, size, application, ...outline, checked, viewed, volatile };
}

/** For a run that has no scenario file. */
export function bareScenario(name: string, task = ''): ScenarioInfo {
  return { name, task, tags: [], steps: [], checks: [] };
}

export function driverInfo(driver: Driver): DriverInfo {
  const { name, label, version, file, settings, observe, tuning, through, tree, syntax } = driver;
  const transport = isBridged(driver) ? 'cli' : settings.transport;
  return {
    name,
    label,
    version,
    file,
    transport,
    reference: settings.reference,
    observe,
    tuning,
    through,
    tree,
    syntax,
  };
}
