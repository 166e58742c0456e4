import type { Policy, Trial } from '../recording/format.js';
import type { Driver } from '../spec/driver/driver.js';
import type { Secrets } from '../spec/environment.js';
import type { Scenario } from '../spec/scenario/scenario.js';
import type { Lessons } from './agents/scripted/observer.js';
import type { Sites } from './sites/open.js';
import { runTrial } from './trial.js';

export interface Matrix {
  scenarios: Scenario[];
  drivers: (Driver & { observe?: Policy })[];
  rounds: number;
  observe: Policy;
  /** How many cells run side by side. */
  jobs: number;
  timeoutSeconds?: number;
  browser: string | undefined;
  sites: Sites;
  signal: AbortSignal;
  /** Called between trials, so with one job no clock is running. */
  onTrial(trial: Trial, secrets: Secrets): void;
}

interface Cell {
  scenario: Scenario;
  driver: Matrix['drivers'][number];
  lessons: Lessons;
  /** It did not pass, so further rounds would say nothing new. */
  settled: boolean;
}

/** Drivers take turns to go first, so that none always meets the colder machine. */
function inTurn<T>(items: T[], round: number): T[] {
  const first = round % items.length;
  return [...items.slice(first), ...items.slice(0, first)];
}

/** Replays every cell in interleaved rounds. When it is stopped or fails, nothing is left running. */
export async function runRounds(matrix: Matrix): Promise<void> {
  const { scenarios, drivers, browser, timeoutSeconds } = matrix;
  const rows = scenarios.map((scenario) =>
    drivers.map((driver): Cell => ({ scenario, driver, lessons: new Map(), settled: false })),
  );
  const turns = Array.from({ length: matrix.rounds }, (_, round) =>
    rows.flatMap((row) => inTurn(row, round)).map((cell) => ({ cell, round })),
  );
  const queue = turns.flat().values();
  const failure = new AbortController();
  const signal = AbortSignal.any([matrix.signal, failure.signal]);

  const work = async (lane: number): Promise<void> => {
    for (const { cell, round } of queue) {
      signal.throwIfAborted();
      if (cell.settled) continue;
      const { scenario, driver } = cell;
      const site = scenario.site && (await matrix.sites.open(scenario.site, lane));
      const setting = { scenario, driver, site, browser, timeoutSeconds, signal };
      const { trial, secrets } = await runTrial(setting, driver.observe ?? matrix.observe, cell.lessons);
      if (cell.settled) continue;
      cell.settled = trial.status !== 'passed';
      matrix.onTrial({ ...trial, round }, secrets);
    }
  };
  await Promise.all(
    Array.from({ length: matrix.jobs }, (_, lane) => work(lane).catch((error: unknown) => failure.abort(error))),
  );
  failure.signal.throwIfAborted();
}
