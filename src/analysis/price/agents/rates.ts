/** Dollars for a real agent's turns, from the provider's own token counts. */

import { getOrAdd } from '../../../base/lists.js';
import type { RecordedModel } from '../../../recording/agent-run.js';
import type { Pairing } from '../../../spec/catalog/catalog.js';
import { contextOf, NO_USAGE, type Usage } from '../../../wire/usage.js';
import { hasPrice, pricer } from '../rates.js';
import type { SizedRun, SizedTurn } from './turn-sizes.js';

/** Dollars for each token of a class. */
export type Rates = Usage;

/** Long-context rates start at a round number of tokens, so requests within one such step share their rates. */
const TIER_STEP = 1000;

export interface AgentPrices {
  ratesOf(turn: Pick<SizedTurn, 'model' | 'usage'>): Rates;
  /** The models that have no listed price. */
  unpriced: string[];
}

function ratesFor(model: RecordedModel, at: Date): (context: number) => Rates {
  const price = pricer(model, at);
  const known = new Map<number, Rates>();
  return (context) => {
    const size = Math.max(1, Math.ceil(context / TIER_STEP)) * TIER_STEP;
    const each = (usage: Partial<Rates>): number => price({ ...NO_USAGE, ...usage }) / size;
    return getOrAdd(known, size, () => ({
      input: each({ input: size }),
      cacheWrite: each({ cacheWrite: size }),
      cacheWrite1h: each({ cacheWrite: size, cacheWrite1h: size }),
      cacheRead: each({ cacheRead: size }),
      output: each({ input: size, output: size }) - each({ input: size }),
    }));
  };
}

/** A model that the report is priced for brings its prices, so that those in toolmeter.yaml apply. */
export function agentPrices({ models, startedAt }: SizedRun, pairings: Pairing[], at: Date): AgentPrices {
  const day = startedAt && Date.parse(startedAt) ? new Date(startedAt) : at;
  const priced = models.map((own) => pairings.find(({ model }) => model.id === own.id)?.model ?? own);
  const rates = priced.map((model) => ratesFor(model, day));
  return {
    ratesOf: ({ model, usage }) => rates[model]?.(contextOf(usage)) ?? NO_USAGE,
    unpriced: priced.filter((model) => !hasPrice(model, day)).map(({ id }) => id),
  };
}

/** What a request's input that was not read from the cache cost. */
export function freshUsd({ input, cacheWrite, cacheWrite1h }: Usage, rates: Rates): number {
  return input * rates.input + (cacheWrite - cacheWrite1h) * rates.cacheWrite + cacheWrite1h * rates.cacheWrite1h;
}

export function turnUsd(usage: Usage, rates: Rates): number {
  return freshUsd(usage, rates) + usage.cacheRead * rates.cacheRead + usage.output * rates.output;
}
