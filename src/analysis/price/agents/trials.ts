/** A live cell's trials taken together, and compared with the replay. */

import { createRequire } from 'node:module';
import { mean, sampleStandardDeviation } from 'simple-statistics';
import { sum } from '../../../base/lists.js';
import { rounded } from '../../../base/numbers.js';
import type { Cell } from '../../cell.js';
import type { Interval } from '../../count/latency.js';
import type { MeasuredRun } from '../../measure.js';
import { type Bill, isAvailable } from '../bill.js';
import { price } from '../price.js';
import { termsOf } from '../terms.js';

const Z = 1.959964;

/** The interval is 95%, and takes two values or more. */
export interface Mean {
  mean: number;
  interval?: Interval;
}

export interface TrialsSummary {
  /** Those that passed or failed. One that the provider interrupted says nothing of the model, and is left out. */
  trials: number;
  passed: number;
  successRate?: Mean;
  /** The mean number of turns, over the trials that passed. */
  turns?: Mean;
  usd?: Mean;
  /** All that the trials cost, failures included, over the number that passed. */
  usdPerSuccess?: number;
  /** The replay of the same scenario and driver, billed for the same model and way of calling. */
  floor?: { turns: number; tokens: number; usd: number };
  /** The total of all trials for each success, divided by the shortest path. */
  ratioToFloor?: { turns: number; tokens: number; usd: number };
}

export interface LiveCell {
  cell: Cell;
  trials: TrialsSummary;
}

export function meanOf(values: number[]): Mean | undefined {
  if (values.length === 0) return undefined;
  const middle = mean(values);
  const freedom = values.length - 1;
  if (freedom === 0) return { mean: rounded(middle) };
  const jStat = createRequire(import.meta.url)('jstat') as typeof import('jstat').default;
  const t = jStat.studentt.inv(0.975, freedom);
  const half = (t * sampleStandardDeviation(values)) / Math.sqrt(values.length);
  return { mean: rounded(middle), interval: [rounded(Math.max(0, middle - half)), rounded(middle + half)] };
}

/** Wilson's interval, which is also valid at 0% and 100%. */
export function rateOf(passed: number, trials: number): Mean | undefined {
  if (trials === 0) return undefined;
  const centre = (passed + Z ** 2 / 2) / (trials + Z ** 2);
  const half = (Z * Math.sqrt((passed * (trials - passed)) / trials + Z ** 2 / 4)) / (trials + Z ** 2);
  return { mean: rounded(passed / trials), interval: [rounded(Math.max(0, centre - half)), rounded(centre + half)] };
}

function billedTokens({ input, cacheWrite, cacheRead, output }: Bill): number {
  return input + cacheWrite + cacheRead + output;
}

function shortestPathOf({ scenario, driver, run, agent }: Cell, { cells, catalog, at }: MeasuredRun): Bill | undefined {
  const replays = cells.filter((cell) => !cell.agent && cell.run === run && cell.scenario === scenario);
  const replay = replays.find((cell) => cell.driver.name === driver.name && cell.driver.version === driver.version);
  // A merge keeps only the first run's own models.
  const model = agent && catalog.knownModel(agent.bill.model);
  if (!replay?.ranked || !model) return undefined;
  const floor = price(replay, termsOf(catalog.pairing(agent.bill.host, model), at));
  return isAvailable(floor) ? floor : undefined;
}

/** Undefined unless the cell was run live. */
export function trialsOf(cell: Cell, run: MeasuredRun): TrialsSummary | undefined {
  if (!cell.agent?.run.live) return undefined;
  const billsOf = (status: string): Bill[] =>
    cell.rounds.flatMap(({ trial, agent }) => (agent && trial.status === status ? [agent.bill] : []));
  const passed = billsOf('passed');
  const all = [...passed, ...billsOf('failed')];
  const perSuccess = (of: (bill: Bill) => number): number => sum(all.map(of)) / passed.length;
  const floor = shortestPathOf(cell, run);
  const ratio = (of: (bill: Bill) => number): number =>
    floor && of(floor) > 0 ? rounded(perSuccess(of) / of(floor)) : 0;
  return {
    trials: all.length,
    passed: passed.length,
    successRate: rateOf(passed.length, all.length),
    turns: meanOf(passed.map(({ turns }) => turns)),
    usd: meanOf(passed.map(({ usd }) => usd)),
    usdPerSuccess: passed.length > 0 ? rounded(perSuccess(({ usd }) => usd)) : undefined,
    floor: floor && { turns: floor.turns, tokens: billedTokens(floor), usd: floor.usd },
    ratioToFloor:
      floor && passed.length > 0
        ? { turns: ratio(({ turns }) => turns), tokens: ratio(billedTokens), usd: ratio(({ usd }) => usd) }
        : undefined,
  };
}
