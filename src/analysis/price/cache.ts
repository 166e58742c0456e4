/** How a provider's prompt cache divides the input of each turn. The cache is empty when a run starts. */

import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Usage } from '../../wire/usage.js';

export interface TurnSize {
  context: number;
  /** How much of the context's beginning is the same as in the turn before. */
  shared: number;
  output: number;
}

export function usageOf({ context, shared, output }: TurnSize, { model, host }: Pairing): Usage {
  const { automatic, least, step, chargesWrites } = model.cache;
  const isOn = automatic || host.cache !== 'none';
  const cacheable = (tokens: number): number => (isOn && tokens >= least ? tokens - (step > 1 ? tokens % step : 0) : 0);
  const cacheRead = cacheable(shared);
  const cacheWrite = chargesWrites ? cacheable(context) - cacheRead : 0;
  const cacheWrite1h = !automatic && host.cache === '1h' ? cacheWrite : 0;
  return { input: context - cacheRead - cacheWrite, cacheWrite, cacheWrite1h, cacheRead, output };
}
