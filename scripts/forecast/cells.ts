/** Cells as the reference data has them: a shortest path and a set-up, with no tool to replay. */

import * as z from 'zod';
import { type Approach, type Forecast, forecast, type ShortestPath } from '../../src/analysis/price/forecast.js';
import { pricer } from '../../src/analysis/price/rates.js';
import { termsOf } from '../../src/analysis/price/terms.js';
import { cacheLifetime, type Habits } from '../../src/spec/catalog/forecast.js';
import { loadCatalog } from '../../src/spec/catalog/load.js';

const tokens = z.number().nonnegative();

export const cellSchema = z.object({
  cell: z.string(),
  model: z.string(),
  toolKind: z.enum(['cli', 'mcp', 'mcp-deferred', 'mcp-proxy', 'code']),
  setup: z
    .object({ firstRequest: tokens, warmTokens: tokens, cache: cacheLifetime, shippedFirstRequest: tokens })
    .partial()
    .nullish(),
  floor: z
    .object({ calls: z.array(z.object({ output: tokens, history: tokens, spilled: z.boolean().optional() })) })
    .nullable(),
});
export type PathCell = z.infer<typeof cellSchema>;

/** `shippedFirstRequest` is a host's prompt of this size, plus the task and any definitions that are sent up front. */
const SHIPPED_PROMPT = 20_000;
const SHIPPED_TASK = 400;

export function approachOf({ toolKind }: Pick<PathCell, 'toolKind'>): Approach {
  return toolKind === 'code' ? 'scripts' : toolKind === 'mcp' ? 'definitions' : 'discovery';
}

/** What the set-up leaves out is typical of the model's usual host. `habits` replace the shipped ones. */
export function forecastCell(cell: PathCell, at: Date, habits?: Habits): Forecast {
  const catalog = loadCatalog();
  const model = catalog.model(cell.model);
  const { host } = catalog.pairing(model.host, model);
  const typical = host.forecast.setup;
  const given = cell.setup ?? {};
  const definitions = Math.max(0, (given.shippedFirstRequest ?? 0) - SHIPPED_PROMPT - SHIPPED_TASK);
  const firstRequest = given.firstRequest ?? typical.firstRequest + definitions + SHIPPED_TASK;
  const warmShare = (typical.warmTokens + definitions) / (typical.firstRequest + definitions + SHIPPED_TASK);
  const path: ShortestPath = {
    approach: approachOf(cell),
    calls: (cell.floor?.calls ?? []).map(({ output, history, spilled }) => ({ output, history, shortened: !!spilled })),
    firstRequest,
    warmTokens: Math.min(given.warmTokens ?? firstRequest * warmShare, firstRequest),
    taskTokens: 0,
  };
  const isKnown = given.firstRequest !== undefined && given.warmTokens !== undefined;
  const setup = { ...typical, cache: given.cache ?? typical.cache, isKnown };
  const basis = { ...host.forecast, habits: habits ?? host.forecast.habits };
  const terms = { ...termsOf({ model, host: { ...host, forecast: basis } }, at), setup };
  return forecast(path, terms, pricer(model, at));
}
