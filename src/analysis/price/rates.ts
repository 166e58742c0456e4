/** Tokens to dollars, from the prices that `@pydantic/genai-prices` and the catalog ship. Nothing is fetched. */

import { calcPrice, type ModelPrice, type Provider, TieredPrices } from '@pydantic/genai-prices';
import { getOrAdd, recordOf } from '../../base/lists.js';
import { NO_PRICE } from '../../base/numbers.js';
import { LOCAL, type RecordedModel } from '../../recording/agent-run.js';
import type { Price, PriceClass, Service } from '../../recording/price.js';
import type { Listed } from '../../spec/catalog/prices.js';
import { contextOf, type Usage } from '../../wire/usage.js';

export type PricedModel = RecordedModel & { listed?: Listed };

/** Dollars for each token of a class. */
export type Rates = Usage;

const PRICE_KEYS: Record<PriceClass, string> = {
  input: 'input_mtok',
  output: 'output_mtok',
  cacheRead: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
  cacheWrite1h: 'cache_write_1h_mtok',
};
const CLASSES = Object.keys(PRICE_KEYS) as PriceClass[];
/** Long-context rates start at a round number of tokens, so no two start closer than this. */
const TIER_STEP = 1000;
/** genai-prices dates a service's rates by the day on which it checked them, so they are taken from after any such day. */
const LATEST = new Date('2100-01-01');

/** A host may use another provider's model. Only a model that the catalog lacks is looked for there. */
function libraryEntry(model: PricedModel, timestamp: Date, tier?: string): ReturnType<typeof calcPrice> {
  if (model.provider === LOCAL) return null;
  const id = model.pricedAs ?? model.id;
  const options = { timestamp, priceContext: tier ? { service_tier: tier, processing: tier } : undefined };
  // A tag, as in model:free or model:20b, names another offer than the provider's own.
  const isOwnOffer = !model.listed && !id.includes(':');
  return (
    calcPrice({}, id, { ...options, providerId: model.provider }) ?? (isOwnOffer ? calcPrice({}, id, options) : null)
  );
}

function libraryPrices(model: PricedModel, at: Date, tier?: string): ModelPrice | undefined {
  return libraryEntry(model, at, tier)?.model_price;
}

/** Whose list gives the price of a model that is not of its host's usual provider. */
export function otherListOf(model: PricedModel, at: Date): string | undefined {
  const entry = model.listed ? null : libraryEntry(model, at);
  return entry && entry.provider.id !== model.provider
    ? `${entry.provider.name}'s price for ${entry.model.id}`
    : undefined;
}

function withPrice(below: ModelPrice, { tier, ...flat }: Price = {}): ModelPrice {
  const prices = { ...below };
  for (const name of CLASSES) {
    const given = flat[name] ?? below[PRICE_KEYS[name]];
    const price = tier?.[name];
    if (given === undefined) continue;
    const base = typeof given === 'number' ? given : given.base;
    prices[PRICE_KEYS[name]] =
      tier && price !== undefined ? new TieredPrices({ base, tiers: [{ start: tier.above, price }] }) : given;
  }
  return prices;
}

function pricesInForce(model: PricedModel, at: Date): ModelPrice | undefined {
  const own = model.listed?.standard;
  const listed = own ? withPrice({}, { tier: own.tier?.price, ...own.price }) : libraryPrices(model, at);
  const prices = withPrice(listed ?? {}, model.price);
  return prices.input_mtok !== undefined && prices.output_mtok !== undefined ? prices : undefined;
}

export function hasPrice(model: PricedModel, at: Date): boolean {
  return pricesInForce(model, at) !== undefined;
}

export function noPriceMessage(id: string): string {
  return (
    `There is no listed price for "${id}". Set models.${id}.price in toolmeter.yaml, ` +
    'in dollars per million tokens, as in { input: 3, output: 15, cacheRead: 0.3 }.'
  );
}

/** How many times the standard input price the other is. Vendors multiply every rate alike. */
function timesOf(other: ModelPrice | undefined, standard: ModelPrice | undefined): number | undefined {
  const [own, base] = [other, standard].map((prices) => {
    const input = prices?.input_mtok;
    return typeof input === 'object' ? input.base : input;
  });
  return own && base ? own / base : undefined;
}

/** Undefined when no list has this tier for the model. */
export function tierFactor(model: PricedModel, tier: string): number | undefined {
  const own = model.listed?.services.find(({ names }) => names.includes(tier));
  const times = own?.times ?? timesOf(libraryPrices(model, LATEST, tier), libraryPrices(model, LATEST));
  return times === 1 ? undefined : times;
}

/** The resellers whose lists a request's price rests on, because its vendor's list was not found. */
export function resellersOf({ listed, price }: PricedModel, context = 0, { tier }: Service = {}): string[] {
  const { standard, services = [] } = listed ?? {};
  const isOwn = price?.input !== undefined && price.cacheRead !== undefined;
  const long = standard?.tier && context > standard.tier.price.above ? standard.tier : undefined;
  const used = [...(isOwn ? [] : [standard, long]), services.find(({ names }) => names.includes(tier ?? ''))];
  return used.flatMap((each) => each?.reseller ?? []);
}

/** By prices, and by the start of a tier. Hundreds of sessions have the same. */
const knownRates = new Map<string, Map<number, Rates>>();

/** A function from the size of a request's input to its rates. Without a listed price, each is `NO_PRICE`. */
export function ratesFor(model: PricedModel, at: Date, service: Service = {}): (context: number) => Rates {
  const prices = pricesInForce(model, at);
  if (!prices) return () => recordOf(CLASSES, () => NO_PRICE);
  const times =
    ((service.tier && tierFactor(model, service.tier)) || 1) *
    (((service.regional || model.regional) && model.listed?.region?.times) || 1);
  const models = [{ id: 'model', match: { equals: 'model' }, prices }];
  const provider: Provider = { id: model.provider, name: model.provider, api_pattern: '', models };
  const ratesAt = (size: number): Rates => {
    const each = (usage: Record<string, number>): number => {
      const price = calcPrice({ input_tokens: size, ...usage }, 'model', { provider, timestamp: at });
      if (!price) throw new Error(`genai-prices did not price ${model.id}.`);
      return (price.total_price * times) / size;
    };
    const input = each({});
    return {
      input,
      cacheWrite: each({ cache_write_tokens: size }),
      cacheWrite1h: each({ cache_write_tokens: size, cache_write_1h_tokens: size }),
      cacheRead: each({ cache_read_tokens: size }),
      output: each({ output_tokens: size }) - input,
    };
  };
  const starts = Object.values(prices).flatMap((price) =>
    typeof price === 'object' ? price.tiers.map(({ start }) => start) : [],
  );
  const known = getOrAdd(knownRates, JSON.stringify([prices, times]), () => new Map<number, Rates>());
  return (context) => {
    const start = Math.max(0, ...starts.filter((each) => context > each));
    return getOrAdd(known, start, () => ratesAt(start + TIER_STEP));
  };
}

/** What a request's input that was not read from the cache cost. */
export function freshUsd({ input, cacheWrite, cacheWrite1h }: Usage, rates: Rates): number {
  return input * rates.input + (cacheWrite - cacheWrite1h) * rates.cacheWrite + cacheWrite1h * rates.cacheWrite1h;
}

export function turnUsd(usage: Usage, rates: Rates): number {
  return freshUsd(usage, rates) + usage.cacheRead * rates.cacheRead + usage.output * rates.output;
}

/** A function that prices requests for one model on one day. */
export function pricer(model: PricedModel, at: Date): (usage: Usage) => number {
  const ratesOf = ratesFor(model, at);
  return (usage) => turnUsd(usage, ratesOf(contextOf(usage)));
}
