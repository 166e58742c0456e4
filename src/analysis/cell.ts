/** One scenario through one driver, over all its rounds. */

import { sum } from '../base/lists.js';
import type { SnapshotSizes } from '../recording/agent-run.js';
import type { Conversation } from '../recording/call.js';
import type { DriverInfo, ScenarioInfo, Status, Trial } from '../recording/format.js';
import type { Warning } from '../recording/warning.js';
import type { Catalog, Pairing } from '../spec/catalog/catalog.js';
import { type AgentRound, agentRound } from './agents/round.js';
import { sizedRun } from './agents/turn-sizes.js';
import { type Bill, bill, type Unavailable } from './billing/bill.js';
import { type CountedRound, countRound } from './count/round.js';
import { type Instability, instabilityOf } from './count/stability.js';
import { snapshotSizes, type Tokens } from './count/trial.js';

export interface Round extends CountedRound {
  /** For a real agent, imported or live. */
  agent?: AgentRound;
}

/** Its trial, costs and tokens are those of the median round, or of the round that did not pass. */
export interface Cell extends Round {
  scenario: ScenarioInfo;
  driver: DriverInfo;
  version: string;
  status: Status;
  /** It passed and has tokens, so it may take part in ratios and rankings. */
  ranked: boolean;
  rounds: Round[];
  instability?: Instability;
  warnings: Warning[];
  /** How the trials of its scenario met very different pages, if they did. The scenario is then in no ranking. */
  pageDifference?: string;
  snapshots: SnapshotSizes[];
  /** The latency of each round, in milliseconds. It is empty when time was not measured. */
  latencies: number[];
  startups: number[];
  /** The index of the run that the cell came from. Times can be paired only within one run. */
  run: number;
  bills: (Bill | Unavailable)[];
}

export interface Pricing {
  catalog: Catalog;
  pairings: Pairing[];
  at: Date;
}

export function taskTokens({ total, upfront }: Tokens): number {
  return total - upfront;
}

export function isBill(entry: Bill | Unavailable | undefined): entry is Bill {
  return entry !== undefined && !('unavailable' in entry);
}

export function conversationOf({ scenario, driver, trial }: Pick<Cell, 'scenario' | 'driver' | 'trial'>): Conversation {
  return { task: scenario.task, server: driver.name, upfront: trial.upfront, calls: trial.calls };
}

function roundOf(trial: Trial, scenario: ScenarioInfo, driver: DriverInfo, { catalog, pairings, at }: Pricing): Round {
  const round = countRound(trial, scenario, driver);
  const agent = trial.agent && agentRound(sizedRun(trial.agent, trial.calls, catalog), round.costs, pairings, at);
  return { ...round, agent };
}

/** A real agent's first bill is the provider's own. The rest estimate the same calls on another model or host. */
function billsOf({ trial, agent }: Round, conversation: Conversation, { pairings, at }: Pricing): Cell['bills'] {
  const unwanted = [agent?.bill, agent?.run.unasked];
  const isWanted = ({ model, host }: Pairing): boolean =>
    !unwanted.some((names) => names?.model === model.id && names.host === host.id);
  const estimable = trial.status === 'passed' && !agent?.run.folded && !agent?.subagents.count;
  const estimates = (estimable ? pairings : []).filter(isWanted);
  return [...(agent ? [agent.bill] : []), ...estimates.map((pairing) => bill(conversation, pairing, at))];
}

export function cellOf(
  scenario: ScenarioInfo,
  driver: DriverInfo,
  trials: Trial[],
  context: Pricing & { timed: boolean; run: number },
): Cell {
  const rounds = trials.toSorted((a, b) => a.round - b.round).map((trial) => roundOf(trial, scenario, driver, context));
  // A live trial that the provider interrupted says nothing about the others.
  const measured = rounds.filter(({ trial }) => !trial.agent || trial.status !== 'not-measured');
  const counted = measured.length > 0 ? measured : rounds;
  const byTotal = counted.toSorted((a, b) => a.tokens.total - b.tokens.total);
  const shown = counted.find(({ trial }) => trial.status !== 'passed') ?? (byTotal[(byTotal.length - 1) >> 1] as Round);
  const { trial } = shown;
  const ranked = trial.status === 'passed' && !driver.reference;
  const imported = trial.agent && !trial.agent.live;
  const timed = context.timed && trial.status === 'passed' && !imported ? counted.map((round) => round.trial) : [];
  const timeOf = ({ calls }: Trial, startup: boolean): number =>
    sum(calls.filter((call) => !!call.startup === startup).map(({ ms }) => ms));
  const folded = trial.agent?.folded;
  return {
    ...shown,
    scenario,
    driver,
    version: driver.version ?? trial.version ?? 'unknown',
    status: trial.status,
    ranked,
    rounds,
    instability: ranked ? instabilityOf(rounds) : undefined,
    warnings: [],
    snapshots: [...snapshotSizes(trial.calls, driver.syntax), ...(folded ? [folded.largestSnapshot] : [])],
    latencies: timed.map((each) => timeOf(each, false)),
    startups: timed.map((each) => each.connectMs + timeOf(each, true)),
    run: context.run,
    bills: driver.reference ? [] : billsOf(shown, conversationOf({ scenario, driver, trial }), context),
  };
}
