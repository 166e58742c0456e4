/** Runs each scenario through each driver, in interleaved rounds. One scenario through one driver is a cell. */

import { UserError } from '../base/errors.js';
import type { Header } from '../recording/format.js';
import type { Driver } from '../spec/driver/driver.js';
import type { Scenario } from '../spec/scenario/scenario.js';
import { Sites } from './sites/open.js';
import { type Capture, driverInfo, type Source, scenarioInfo } from './source.js';
import type { HostShell, TrialSetup } from './trial-context.js';

export interface Matrix extends Pick<Header, 'rounds' | 'observe' | 'pricing' | 'shard'> {
  scenarios: Scenario[];
  drivers: Driver[];
  /** How many cells run side by side. */
  jobs: number;
  timeoutSeconds?: number;
  /** Those of the hosts that the run is priced for. A CLI's rounds run in the first. */
  shells: HostShell[];
  /** Each cell has one more round, untimed, in the fluent style. */
  alsoFluent?: boolean;
  /** After each tool's last task, the time of one call is sampled. */
  timesOneCall?: boolean;
  /** The first pass only prepares the rounds. Each trial after it gets its site started anew, which needs one job. */
  isLive?: boolean;
  /** It is given the text of each state that a trial saved, once the trial has passed. */
  onState?: (text: string) => void;
}

export type CellSetup = TrialSetup & { scenario: Scenario };

/** Runs one round of a cell, and adds its trials to the run. */
export type CellRunner = (setup: CellSetup, round: number) => Promise<void>;

/** Drivers take turns to go first, so that none always meets the colder machine. */
function rotated<T>(items: T[], round: number): T[] {
  const first = round % items.length;
  return [...items.slice(first), ...items.slice(0, first)];
}

/** Starts every site now, so that one that cannot start stops the run before it has begun. */
async function openAll(scenarios: Scenario[], sites: Sites): Promise<void> {
  for (const { name, site } of scenarios) {
    try {
      if (site) await sites.open(site);
    } catch (error) {
      throw error instanceof UserError ? new UserError(`${name}: ${error.message}`) : error;
    }
  }
}

/** `before` resets something that trials share, so those that could be affected run one at a time, whatever the jobs. */
function turnsFor(scenarios: Scenario[]): (scenario: Scenario, trial: () => Promise<void>) => Promise<void> {
  const hostOf = ({ site }: Scenario): string | undefined =>
    site?.kind === 'url' ? new URL(site.url).host : undefined;
  const resetHosts = new Set(scenarios.filter(({ before }) => before.length > 0).flatMap((each) => hostOf(each) ?? []));
  const lastByHost = new Map<string | undefined, Promise<void>>();
  return (scenario, trial) => {
    const host = hostOf(scenario);
    if (scenario.before.length === 0 && !resetHosts.has(host ?? '')) return trial();
    const turn = (lastByHost.get(host) ?? Promise.resolve()).then(trial);
    lastByHost.set(host, turn);
    return turn;
  };
}

/** `newRunner` is called once for each cell. When the run is stopped or fails, nothing is left running. */
async function runRounds(matrix: Matrix, run: Capture, newRunner: () => CellRunner): Promise<void> {
  const {
    scenarios,
    drivers,
    rounds,
    jobs,
    timeoutSeconds,
    shells: [shell],
  } = matrix;
  const rows = scenarios.map((scenario) => drivers.map((driver) => ({ scenario, driver, runner: newRunner() })));
  const inRound = (round: number): (typeof rows)[number] =>
    rows.flatMap((row) => rotated(row, matrix.isLive ? Math.max(0, round - 1) : round));
  const queue = Array.from({ length: rounds }, (_, round) => inRound(round).map((cell) => ({ ...cell, round })))
    .flat()
    .values();
  const sites = new Sites(run);
  const failure = new AbortController();
  const signal = AbortSignal.any([run.signal, failure.signal]);
  const inTurn = turnsFor(scenarios);
  const work = async (lane: number): Promise<void> => {
    for (const { scenario, driver, runner, round } of queue) {
      signal.throwIfAborted();
      if (matrix.isLive && round > 0) await sites.stop();
      const site = scenario.site && (await sites.open(scenario.site, lane));
      const setup = {
        scenario,
        driver,
        site,
        browser: run.browser,
        env: run.env,
        secrets: run.secrets,
        timeoutSeconds,
        shell,
        signal,
      };
      await inTurn(scenario, () => runner(setup, round));
    }
  };
  try {
    await openAll(scenarios, sites);
    await Promise.all(
      Array.from({ length: jobs }, (_, lane) => work(lane).catch((error: unknown) => failure.abort(error))),
    );
    failure.signal.throwIfAborted();
  } finally {
    await sites.stop();
  }
}

/** Each cell's runner is called `passes` times, which may be more than its rounds. */
export function matrixSource(
  kind: Header['kind'],
  matrix: Matrix,
  passes: number,
  newRunner: (run: Capture) => CellRunner,
): Source {
  const { observe, rounds, jobs, shard, pricing, scenarios, drivers, shells } = matrix;
  const lists = { scenarios: scenarios.map(scenarioInfo), drivers: drivers.map(driverInfo) };
  const shell = lists.drivers.some(({ transport }) => transport === 'cli') ? shells[0]?.host : undefined;
  return {
    header: { kind, observe, rounds, timed: jobs === 1, shell, shard, pricing, ...lists },
    needsBrowser: scenarios.some(({ site }) => site),
    capture: (run) => runRounds({ ...matrix, rounds: passes }, run, () => newRunner(run)),
  };
}
