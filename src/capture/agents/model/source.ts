/** A live run: for each driver, one replay as the floor, and then the model's trials in interleaved rounds. */

import { UserError } from '../../../base/errors.js';
import { counted } from '../../../base/numbers.js';
import { maskerFor } from '../../../base/secrets.js';
import { provenance } from '../../../commands/run/provenance.js';
import { type AddTrial, type Finished, record } from '../../../commands/run/record.js';
import { type Bench, driverInfo, openSites, scenarioInfo } from '../../../commands/run/replay.js';
import type { Header, Trial } from '../../../recording/format.js';
import type { Driver } from '../../../spec/driver/driver.js';
import type { Secrets } from '../../../spec/environment.js';
import type { Scenario } from '../../../spec/scenario/scenario.js';
import { browserVersion, ensureBrowser } from '../../../system/browser.js';
import type { Installer } from '../../../system/packages.js';
import { Sites } from '../../sites/open.js';
import type { Setting } from '../../stage.js';
import { type Outcome, runTrial } from '../../trial.js';
import { liveTrial, type Play } from './agent.js';
import { isSwitch } from './guard.js';

/** `rounds` is the number of trials. */
export interface Live extends Bench, Play {
  /** The key, which is masked wherever it shows. */
  secrets: Secrets;
}

function floorLabel(driver: Driver): string {
  return `${driver.label} replay`;
}

/** A scenario keeps its task as written, so that no secret is recorded. The model needs the values. */
function taskOf({ task }: Scenario, env: NodeJS.ProcessEnv): string {
  return task.replace(/\$(\$?)\{([A-Za-z_]\w*)\}/g, (whole, escaped: string, name: string) =>
    escaped ? whole.slice(1) : (env[name] ?? whole),
  );
}

/** The replay is billed for the same list of tools as the model gets. */
async function floorOf(setting: Setting, { allowed }: Live): Promise<Outcome> {
  const { driver } = setting;
  const { trial, secrets } = await runTrial(setting, 'needed', new Map());
  const tools = trial.upfront.tools?.filter(({ name }) => allowed.includes(name) || !isSwitch(driver, name));
  return { trial: { ...trial, label: floorLabel(driver), upfront: { ...trial.upfront, tools } }, secrets };
}

/** Returns why the run ended early, if it did. */
async function playAll(
  live: Live,
  settings: Setting[],
  add: AddTrial,
  installer: Installer,
): Promise<string | undefined> {
  const { say, signal, env } = installer;
  const mask = maskerFor(live.secrets);
  const store = ({ trial, secrets }: Outcome, round: number): Trial =>
    add({ ...trial, round }, { ...secrets, ...live.secrets });
  const floors: Outcome[] = [];
  for (const setting of settings) {
    const floor = await floorOf(setting, live);
    say(`${setting.scenario.name}, ${floor.trial.label}: ${floor.trial.status}`);
    floors.push(floor);
  }
  // Until the model has answered once there is nothing worth keeping, and a bad key must not replace an earlier run.
  const unstored = [...floors];
  let answered = false;
  for (let round = 0; round < live.rounds; round++) {
    for (const [index, setting] of settings.entries()) {
      const { status, flags = [] } = (floors[index] as Outcome).trial;
      if (status === 'unsupported' || status === 'not-measured') continue;
      const outcome = await liveTrial(setting, taskOf(setting.scenario, env), flags, live);
      const { fault, trial } = outcome;
      const turns = trial.agent?.turns.length ?? 0;
      const problem = fault && mask(`${live.endpoint}: ${fault.message}`);
      answered ||= turns > 0;
      if (!answered) signal.throwIfAborted();
      if (!answered && problem) throw new UserError(problem);
      for (const floor of unstored.splice(0)) store(floor, 0);
      store(outcome, round);
      say(
        `Trial ${round + 1} of ${live.rounds}: ${trial.scenario}, ${trial.label}: ${trial.status} (${counted(turns, 'turn')})`,
      );
      signal.throwIfAborted();
      if (fault?.kind === 'set-up') return problem;
    }
  }
  for (const floor of unstored) store(floor, 0);
  return undefined;
}

export async function runLive(live: Live, installer: Installer): Promise<Finished & { problem?: string }> {
  const { scenarios, drivers, rounds, pricing, timeoutSeconds } = live;
  const browser = scenarios.some(({ site }) => site) ? await ensureBrowser(installer) : undefined;
  const header: Header = {
    kind: 'live',
    ...provenance(browser && (await browserVersion(browser))),
    observe: 'needed',
    rounds,
    timed: true,
    pricing,
    scenarios: scenarios.map(scenarioInfo),
    drivers: drivers.flatMap((driver) => [driver, { ...driver, label: floorLabel(driver) }]).map(driverInfo),
  };
  let problem: string | undefined;
  const finished = await record(live.out, header, installer, async (add) => {
    const sites = new Sites(installer);
    try {
      await openSites(scenarios, sites);
      const settings: Setting[] = [];
      for (const scenario of scenarios) {
        const site = scenario.site && (await sites.open(scenario.site));
        const shared = { scenario, site, browser, timeoutSeconds, signal: installer.signal };
        settings.push(...drivers.map((driver) => ({ ...shared, driver })));
      }
      problem = await playAll(live, settings, add, installer);
    } finally {
      await sites.stop();
    }
  });
  return { ...finished, problem };
}
