/** What a real agent is expected to pay: the shortest path, with an agent's habits, from the user's set-up. */

import { sum } from '../../base/lists.js';
import { rounded } from '../../base/numbers.js';
import type { Habits } from '../../spec/catalog/forecast.js';
import type { Usage } from '../../wire/usage.js';
import { type TurnSize, usageOf } from './cache.js';
import type { Terms } from './terms.js';
import { type Size, turnsOf } from './turns.js';

export interface Forecast {
  /** The expected cost of one run, in a new session. */
  usd: number;
  /** Four in five tasks cost between these two, on average over their runs. */
  low: number;
  high: number;
  /** The expected cost in a session that is already open, whose start is in the cache. */
  marginalUsd: number;
}

/** How the model calls the tool: by scripts, with every definition in view, or by finding its way as it goes. */
export type Approach = 'scripts' | 'definitions' | 'discovery';

export interface PathCall extends Size {
  /** The host did not show the reply whole. */
  shortened: boolean;
}

export interface ShortestPath {
  approach: Approach;
  calls: PathCall[];
  /** The whole first request, the tool and the task included. */
  firstRequest: number;
  warmTokens: number;
  taskTokens: number;
}

/** The calls that an agent is expected to make beside each one on the shortest path. */
function extraCallsOn({ approach, calls }: ShortestPath, habits: Habits): number[] {
  const rate = {
    scripts: Math.max(habits.extraScripts / calls.length, habits.extraCalls),
    definitions: habits.extraCallsWithDefinitions,
    discovery: habits.extraCalls,
  }[approach];
  return calls.map(({ shortened }, index) => {
    const reads = index === calls.length - 1 ? habits.readsOfLastReply : habits.readsOfEarlierReply;
    return rate + (shortened ? reads : 0);
  });
}

/** The set-up's sizes are in `path`. The habits come with the host. */
export function forecast(path: ShortestPath, { model, host, setup }: Terms, price: (usage: Usage) => number): Forecast {
  const { habits } = host.forecast;
  const pairing = { model, host: { ...host, cache: setup.cache } };
  const usdOf = ({ context, shared, output }: TurnSize): number =>
    price(usageOf({ context: Math.round(context), shared: Math.round(shared), output: Math.round(output) }, pairing));

  const extraCalls = extraCallsOn(path, habits);
  const steps = path.calls.map(({ output, history, definitions }, index) => {
    const extra = extraCalls[index] ?? 0;
    const turns = (1 + extra) * habits.turnsPerCall;
    const prose = turns * habits.prosePerTurn;
    return {
      turns,
      definitions,
      output: output + extra * habits.extraCallOutput + prose,
      history: history + extra * habits.extraCallHistory + prose,
    };
  });
  const turns = turnsOf(path.firstRequest, steps, pairing);
  (turns.at(-1) as TurnSize).output = habits.answer + habits.prosePerTurn;
  // A step writes its tokens once, however many turns it takes. Each further turn reads the history again.
  const rereading = steps.map((step, index) => {
    const context = (turns[index]?.context ?? 0) + step.history / 2;
    return (step.turns - 1) * usdOf({ context, shared: context, output: 0 });
  });
  const [first, ...later] = turns as [TurnSize, ...TurnSize[]];
  const rest = sum([...later.map(usdOf), ...rereading]);
  const startingWith = (shared: number): number => usdOf({ ...first, shared }) + rest;
  const usd = startingWith(path.warmTokens);
  const spread = setup.isKnown ? habits.spread : habits.spreadWithoutSetup;
  return {
    usd: rounded(usd),
    low: rounded(usd / spread),
    high: rounded(usd * spread),
    marginalUsd: rounded(startingWith(Math.max(path.warmTokens, path.firstRequest - path.taskTokens))),
  };
}

/** One forecast for several ways that a run may go, each as likely as the others. */
export function eitherOf(forecasts: Forecast[]): Forecast {
  const each = (key: keyof Forecast): number[] => forecasts.map((one) => one[key]);
  const mean = (key: keyof Forecast): number => rounded(sum(each(key)) / forecasts.length);
  return {
    usd: mean('usd'),
    low: Math.min(...each('low')),
    high: Math.max(...each('high')),
    marginalUsd: mean('marginalUsd'),
  };
}
