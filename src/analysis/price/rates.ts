/** Tokens to dollars, from the prices that `@pydantic/genai-prices` ships. Nothing is fetched. */

import { calcPrice, type ModelPrice, type Provider } from '@pydantic/genai-prices';
import { NO_PRICE } from '../../base/numbers.js';
import type { RecordedModel } from '../../recording/agent-run.js';
import type { Price } from '../../spec/catalog/model.js';
import type { Usage } from '../../wire/usage.js';

const PRICE_KEYS: Record<keyof Price, string> = {
  input: 'input_mtok',
  output: 'output_mtok',
  cacheRead: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
  cacheWrite1h: 'cache_write_1h_mtok',
};

function pricesInForce(model: RecordedModel, at: Date): ModelPrice | undefined {
  const options = { providerId: model.provider, timestamp: at };
  const prices = { ...calcPrice({}, model.pricedAs ?? model.id, options)?.model_price };
  for (const [name, key] of Object.entries(PRICE_KEYS)) {
    const override = model.price?.[name as keyof Price];
    if (override !== undefined) prices[key] = override;
  }
  return prices.input_mtok !== undefined && prices.output_mtok !== undefined ? prices : undefined;
}

export function hasPrice(model: RecordedModel, at: Date): boolean {
  return pricesInForce(model, at) !== undefined;
}

export function noPriceMessage(id: string): string {
  return (
    `There is no listed price for "${id}". Set models.${id}.price in toolmeter.yaml, ` +
    'in dollars per million tokens, as in { input: 3, output: 15, cacheRead: 0.3 }.'
  );
}

/** A function that prices requests for one model on one day. Without a listed price, it gives `NO_PRICE`. */
export function pricer(model: RecordedModel, at: Date): (usage: Usage) => number {
  const prices = pricesInForce(model, at);
  if (!prices) return () => NO_PRICE;
  const models = [{ id: 'model', match: { equals: 'model' }, prices }];
  const provider: Provider = { id: model.provider, name: model.provider, api_pattern: '', models };
  return ({ input, cacheWrite, cacheWrite1h, cacheRead, output }) => {
    const usage = {
      input_tokens: input + cacheWrite + cacheRead,
      cache_write_tokens: cacheWrite,
      cache_write_1h_tokens: cacheWrite1h,
      cache_read_tokens: cacheRead,
      output_tokens: output,
    };
    const price = calcPrice(usage, 'model', { provider, timestamp: at });
    if (!price) throw new Error(`genai-prices did not price ${model.id}.`);
    return price.total_price;
  };
}
