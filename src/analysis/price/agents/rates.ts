/** The rates of a real agent's turns, each by its own model and service. */

import { getOrAdd } from '../../../base/lists.js';
import { listed } from '../../../base/numbers.js';
import { type Warning, warnIf } from '../../../recording/warning.js';
import type { Pairing } from '../../../spec/catalog/catalog.js';
import { contextOf, NO_USAGE } from '../../../wire/usage.js';
import { hasPrice, otherListOf, type PricedModel, type Rates, ratesFor, resellersOf, tierFactor } from '../rates.js';
import type { SizedRun, SizedTurn } from './turn-sizes.js';

export const RESELLER_PRICE = 'reseller-price';

type Billed = Pick<SizedTurn, 'model' | 'usage' | 'service'>;

export interface AgentPrices {
  ratesOf(turn: Billed): Rates;
  /** The models that have no listed price. */
  unpriced: string[];
  warnings: Warning[];
}

function priceWarnings(requests: Billed[], models: PricedModel[], day: Date): Warning[] {
  const modelOf = ({ model }: Billed): PricedModel => models[model] as PricedModel;
  const ofEachTier = new Map(requests.map((each) => [`${each.model} ${each.service?.tier}`, each]));
  const tiers = [...ofEachTier.values()].flatMap((each) => {
    const tier = each.service?.tier;
    return tier && !tierFactor(modelOf(each), tier) ? `"${tier}" with ${modelOf(each).id}` : [];
  });
  const resold = requests.flatMap((each) =>
    resellersOf(modelOf(each), contextOf(each.usage), each.service).map((name) => `${name}'s for ${modelOf(each).id}`),
  );
  return [
    ...models.flatMap((model) => {
      const list = otherListOf(model, day);
      return warnIf(
        list,
        'other-provider',
        `The dollars for "${model.id}" are at ${list}. Another provider of it may charge otherwise.`,
      );
    }),
    ...warnIf(
      tiers.length,
      'unpriced-usage',
      `The dollars are at standard prices, since no price is listed for ${listed(tiers)}.`,
    ),
    ...warnIf(
      resold.length,
      RESELLER_PRICE,
      `The dollars rest on a reseller's price, where the vendor's was not found: ${listed([...new Set(resold)])}.`,
    ),
  ];
}

/** A model that the report is priced for brings its prices, so that those in toolmeter.yaml apply. */
export function agentPrices(run: SizedRun, pairings: Pairing[], at: Date): AgentPrices {
  const { startedAt, turns, unlisted = [] } = run;
  const day = startedAt && Date.parse(startedAt) ? new Date(startedAt) : at;
  const models = run.models.map((own) => ({
    ...(pairings.find(({ model }) => model.id === own.id)?.model ?? own),
    regional: own.regional,
  }));
  const known = new Map<string, (context: number) => Rates>();
  return {
    ratesOf: ({ model, usage, service }) =>
      getOrAdd(known, `${model} ${service?.tier} ${service?.regional}`, () =>
        ratesFor(models[model] as PricedModel, day, service),
      )(contextOf(usage)),
    // A turn with no usage may name a model that was never billed, such as `auto`.
    unpriced: models
      .filter(
        (model, index) =>
          !hasPrice(model, day) &&
          [...turns, ...unlisted].some((each) => each.model === index && contextOf(each.usage) + each.usage.output > 0),
      )
      .map(({ id }) => id),
    warnings: priceWarnings([...turns, ...unlisted.map((each) => ({ ...each, usage: NO_USAGE }))], models, day),
  };
}
