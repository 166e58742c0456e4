/** Tokens to dollars, from the prices that `@pydantic/genai-prices` ships. Nothing is fetched. */

import { calcPrice, type ModelPrice, type Provider } from '@pydantic/genai-prices';
import { UserError } from '../../base/errors.js';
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

function pricesInForce(model: RecordedModel, at: Date): ModelPrice {
  const options = { providerId: model.provider, timestamp: at };
  const prices = { ...calcPrice({}, model.pricedAs ?? model.id, options)?.model_price };
  for (const [name, key] of Object.entries(PRICE_KEYS)) {
    const override = model.price?.[name as keyof Price];
    if (override !== undefined) prices[key] = override;
  }
  if (prices.input_mtok !== undefined && prices.output_mtok !== undefined) return prices;
  throw new UserError(
    `There is no listed price for "${model.id}". Set models.${model.id}.price in toolmeter.yaml, ` +
      'in dollars per million tokens: { input: 3, output: 15 }.',
  );
}

/** A function that prices requests for one model on one day. */
export function pricer(model: RecordedModel, at: Date): (usage: Usage) => number {
  const models = [{ id: 'model', match: { equals: 'model' }, prices: pricesInForce(model, at) }];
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
