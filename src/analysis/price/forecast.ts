/** What a real agent is expected to pay: the shortest path, with an agent's habits, from the user's set-up. */

import { oncePerObject, sum } from '../../base/lists.js';
import { rounded } from '../../base/numbers.js';
import type { Habits } from '../../spec/catalog/forecast.js';
import { type TurnSize, usageOf } from './cache.js';
import type { Path } from './path.js';
import { type Start, startsOf } from './starts.js';
import type { Terms } from './terms.js';
import { type Size, turnsOf } from './turns.js';

export interface Forecast {
  /** The expected cost of one run, in a new session. */
  usd: number;
  /** With no set-up given, these reach from a small set-up to a large one. See docs/internals/forecast.md. */
  low: number;
  high: number;
  /** The expected cost in a session that is already open, whose start is in the cache. */
  marginalUsd: number;
  /** `usd`, minus the cost of the same session without the tool. */
  addedUsd: number;
}

/** A turn of the shortest path, with what an agent does around it. That may take a fraction of a turn more. */
export interface Step extends Size {
  turns: number;
}

/** An agent goes wrong while it finds its way, so only the first few calls of a run bring extra ones. */
function extraCallsIn({ approach, isRepeat }: Path, turns: number, habits: Habits): number {
  if (isRepeat) return 0;
  const rate = approach === 'definitions' ? habits.extraCallsWithDefinitions : habits.extraCalls;
  const calls = rate * Math.min(turns, habits.callsWithExtras);
  return approach === 'scripts' ? Math.max(calls, habits.extraScripts) : calls;
}

/** A choice prices each path from many starts. */
const once = oncePerObject<Step[]>();

export function stepsOf(path: Path, habits: Habits): Step[] {
  return once(path, habits, () => withHabits(path, habits));
}

function withHabits(path: Path, habits: Habits): Step[] {
  // The reads that real agents make take the place of the one search.
  const planned = path.turns.filter(({ isSearch }) => !isSearch);
  const each = extraCallsIn(path, planned.length, habits) / planned.length;
  return planned.map(({ output, history, definitions, shortened = 0 }) => {
    const extra = each + shortened * habits.readsOfLongReply;
    const turns = (1 + extra) * habits.turnsPerCall;
    const prose = turns * habits.prosePerTurn;
    return {
      turns,
      definitions,
      output: output + extra * habits.extraCallOutput + prose,
      history: history + extra * habits.extraCallHistory + prose,
    };
  });
}

/** The start of a session, with the task and with the tool's listing. */
export function withListing({ firstRequest, warmTokens }: Start, path: Path): Start {
  return {
    firstRequest: firstRequest + path.taskTokens + path.listing,
    warmTokens: warmTokens && warmTokens + Math.min(path.warmListing, path.listing),
  };
}

export function withoutTool(path: Path): Path {
  return { ...path, listing: 0, warmListing: 0, turns: [] };
}

/** The dollars for these steps and the answer that ends them, with no compaction on the way. */
export function usdOfSteps(start: Start, steps: Step[], { model, host, setup, usdOf }: Terms): number {
  const { answer, prosePerTurn } = host.forecast.habits;
  const pairing = { model, host: host.cache === setup.cache ? host : { ...host, cache: setup.cache } };
  const usdOfTurn = (turn: TurnSize): number => usdOf(usageOf(turn, pairing));
  const turns = turnsOf(start.firstRequest, steps, pairing, answer + prosePerTurn);
  (turns[0] as TurnSize).shared = start.warmTokens;
  // A step writes its tokens once, however many turns it takes. Each further turn reads the history again.
  const rereading = steps.map((step, index) => {
    const context = (turns[index]?.context ?? 0) + step.history / 2;
    return (step.turns - 1) * usdOfTurn({ context, shared: context, output: 0 });
  });
  return sum(turns.map(usdOfTurn)) + sum(rereading);
}

/** One run in a new session. */
export function usdOfRun(path: Path, start: Start, terms: Terms): number {
  return usdOfSteps(withListing(start, path), stepsOf(path, terms.host.forecast.habits), terms);
}

export function addedByRun(path: Path, start: Start, terms: Terms): number {
  return usdOfRun(path, start, terms) - usdOfSteps(withListing(start, withoutTool(path)), [], terms);
}

/** The size of the last request of a run. */
export function peakOf(path: Path, terms: Terms): number {
  const steps = stepsOf(path, terms.host.forecast.habits);
  const turns = turnsOf(withListing(terms.setup, path).firstRequest, steps, terms, 0);
  return turns.reduce((peak, { context }) => Math.max(peak, context), 0);
}

/** `paths` are the ways that a run may go, each as likely as the others. */
export function forecast(paths: Path[], terms: Terms): Forecast {
  const { setup } = terms;
  const { habits } = terms.host.forecast;
  const mean = (usdOf: (path: Path) => number): number => rounded(sum(paths.map(usdOf)) / paths.length);
  const from = (start: Start): number[] => paths.map((path) => usdOfRun(path, start, terms));
  const usual = from(setup);
  const others = startsOf(setup).slice(1).flatMap(from);
  const whenOpen = (path: Path): Start => ({
    ...withListing(setup, path),
    warmTokens: setup.firstRequest + path.listing,
  });
  return {
    usd: rounded(sum(usual) / paths.length),
    low: rounded(Math.min(Math.min(...usual) / habits.spread, ...others)),
    high: rounded(Math.max(Math.max(...usual) * habits.spread, ...others)),
    marginalUsd: mean((path) => usdOfSteps(whenOpen(path), stepsOf(path, habits), terms)),
    addedUsd: mean((path) => addedByRun(path, setup, terms)),
  };
}
