/** A live cell's trials taken together, and compared with the replay. */

import { sum } from '../../../base/lists.js';
import { rounded } from '../../../base/numbers.js';
import type { Style } from '../../../recording/format.js';
import type { Cell } from '../../cell.js';
import type { MeasuredRun } from '../../measure.js';
import { type Bill, isAvailable } from '../bill.js';
import { price } from '../price.js';
import { termsOf } from '../terms.js';
import { type Departure, departuresOf, styleOf } from './conduct.js';
import { deviationOf, type Mean, meanOf, perSuccessOf, rateOf } from './intervals.js';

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
  /** The same, with its interval. */
  perSuccess?: Mean;
  /** A trial was stopped before its whole cost was known. */
  atLeast?: true;
  /** For each trial that took other actions than the replay. */
  departures?: Departure[];
  style?: Style;
  /** The replay of the same scenario and driver, billed for the same model and way of calling. */
  floor?: { turns: number; tokens: number; usd: number };
  /** The total of all trials for each success, divided by the shortest path. */
  ratioToFloor?: { turns: number; tokens: number; usd: number };
}

export interface LiveCell {
  cell: Cell;
  trials: TrialsSummary;
}

function billedTokens({ input, cacheWrite, cacheRead, output }: Bill): number {
  return input + cacheWrite + cacheRead + output;
}

function replayOf({ scenario, driver, run }: Cell, { cells }: MeasuredRun): Cell | undefined {
  const replays = cells.filter((cell) => !cell.agent && cell.run === run && cell.scenario === scenario);
  return replays.find(
    (cell) => cell.ranked && cell.driver.name === driver.name && cell.driver.version === driver.version,
  );
}

function shortestPathOf({ agent }: Cell, replay: Cell | undefined, { catalog, at }: MeasuredRun): Bill | undefined {
  // A merge keeps only the first run's own models.
  const model = agent && catalog.knownModel(agent.bill.model);
  if (!replay || !model) return undefined;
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
  const replay = replayOf(cell, run);
  const floor = shortestPathOf(cell, replay, run);
  const measured = cell.rounds.filter(({ trial }) => trial.status === 'passed' || trial.status === 'failed');
  const amounts = all.map(({ usd }) => usd);
  const sample = {
    count: all.length,
    rate: passed.length / all.length,
    usd: sum(amounts) / all.length,
    deviation: deviationOf(amounts),
  };
  const atLeast = measured.some(({ agent }) => agent?.isLow) || undefined;
  const ofSuccess = perSuccessOf(sample);
  const ratio = (of: (bill: Bill) => number): number =>
    floor && of(floor) > 0 ? rounded(perSuccess(of) / of(floor)) : 0;
  return {
    trials: all.length,
    passed: passed.length,
    successRate: rateOf(passed.length, all.length),
    turns: meanOf(passed.map(({ turns }) => turns).filter(Boolean)),
    usd: meanOf(passed.map(({ usd }) => usd)),
    usdPerSuccess: passed.length > 0 ? rounded(perSuccess(({ usd }) => usd)) : undefined,
    perSuccess: ofSuccess && (atLeast ? { mean: ofSuccess.mean } : ofSuccess),
    atLeast,
    departures: replay && cell.agent.run.live.actions && departuresOf(measured, replay),
    style: replay && styleOf(measured, replay),
    floor: floor && { turns: floor.turns, tokens: billedTokens(floor), usd: floor.usd },
    ratioToFloor:
      floor && passed.length > 0 && !atLeast
        ? { turns: ratio(({ turns }) => turns), tokens: ratio(billedTokens), usd: ratio(({ usd }) => usd) }
        : undefined,
  };
}
