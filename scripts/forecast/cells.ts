/** Cells as the reference data has them: a shortest path and a set-up, with no tool to replay. */

import * as z from 'zod';
import { type Forecast, forecast } from '../../src/analysis/price/forecast.js';
import type { Approach, Path } from '../../src/analysis/price/path.js';
import { type Terms, termsOf } from '../../src/analysis/price/terms.js';
import { cacheLifetime, type Habits } from '../../src/spec/catalog/forecast.js';
import { loadCatalog } from '../../src/spec/catalog/load.js';

const tokens = z.number().nonnegative();

const floor = z.object({
  calls: z.array(z.object({ output: tokens, history: tokens, spilled: z.boolean().optional() })),
});

export const cellSchema = z.object({
  cell: z.string(),
  model: z.string(),
  toolKind: z.enum(['cli', 'mcp', 'mcp-deferred', 'mcp-proxy', 'code']),
  setup: z
    .object({ firstRequest: tokens, warmTokens: tokens, cache: cacheLifetime, shippedFirstRequest: tokens })
    .partial()
    .nullish(),
  floor: floor.nullable(),
  floorWithFillForm: floor.nullish(),
});
export type PathCell = z.infer<typeof cellSchema>;

/** `shippedFirstRequest` is a host's prompt of this size, plus the task and any definitions that are sent up front. */
const SHIPPED_PROMPT = 20_000;
const SHIPPED_TASK = 400;

export function approachOf({ toolKind }: Pick<PathCell, 'toolKind'>): Approach {
  return toolKind === 'code' ? 'scripts' : toolKind === 'mcp' ? 'definitions' : 'discovery';
}

/** Where a tool can fill a whole form in one call, real agents did so in every run that was sampled. */
export function callsOf(cell: PathCell): z.infer<typeof floor>['calls'] {
  return (cell.floorWithFillForm ?? cell.floor)?.calls ?? [];
}

/** What the set-up leaves out is typical of the model's usual host. `habits` replace the shipped ones. */
export function pathOfCell(cell: PathCell, at: Date, habits?: Habits): { path: Path; terms: Terms } {
  const catalog = loadCatalog();
  const model = catalog.model(cell.model);
  const { host } = catalog.pairing(model.host, model);
  const typical = host.forecast.setup;
  const given = cell.setup ?? {};
  const knows = { size: given.firstRequest !== undefined, warmth: given.warmTokens !== undefined };
  // A first request that is given holds the tool and the task.
  const listing = knows.size ? 0 : Math.max(0, (given.shippedFirstRequest ?? 0) - SHIPPED_PROMPT - SHIPPED_TASK);
  const path = {
    approach: approachOf(cell),
    listing,
    warmListing: knows.warmth ? 0 : listing,
    taskTokens: knows.size ? 0 : SHIPPED_TASK,
    turns: callsOf(cell).map(({ output, history, spilled }) => ({ output, history, shortened: Number(!!spilled) })),
  };
  const firstRequest = given.firstRequest ?? typical.firstRequest;
  const warmTokens = Math.min(
    given.warmTokens ?? firstRequest * (typical.warmTokens / typical.firstRequest || 0),
    firstRequest,
  );
  const setup = { ...typical, firstRequest, warmTokens, cache: given.cache ?? typical.cache, knows };
  const basis = { ...host.forecast, setup, habits: habits ?? host.forecast.habits };
  return { path, terms: termsOf({ model, host: { ...host, forecast: basis } }, at) };
}

export function forecastCell(cell: PathCell, at: Date, habits?: Habits): Forecast {
  const { path, terms } = pathOfCell(cell, at, habits);
  return forecast([path], terms);
}
