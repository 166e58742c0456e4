/** What a live trial has cost so far, and what the input of its next request would cost. */
import { sum } from '../../../base/lists.js';
import type { Turn } from '../../../recording/agent-run.js';
import type { Pairing } from '../../../spec/catalog/catalog.js';
import type { Prompt } from '../../../wire/message.js';
import { contextOf, NO_USAGE } from '../../../wire/usage.js';
import { pricer } from '../rates.js';
import { type Endpoint, promptTokens } from '../prompt.js';
import { addedTokens, sizesOf } from './turn-sizes.js';

/** The function's `cut` says that the start of the history was dropped, so that the cache no longer holds it. */
export function costMeter(
  endpoint: Endpoint & Pairing,
  at: Date,
): (turns: Turn[], next: Prompt, cut: boolean) => { spentUsd: number; nextUsd: number } {
  const { model, host } = endpoint;
  const price = pricer(model, at);
  const freshClass = model.cache.chargesWrites && host.cache !== 'none' ? 'cacheWrite' : 'input';
  return (turns, next, cut) => {
    const last = turns.at(-1);
    const size = last ? contextOf(last.usage) + addedTokens(sizesOf(last, endpoint)) : promptTokens(next, endpoint);
    const cacheRead = last && !cut ? last.usage.cacheRead + last.usage.cacheWrite : 0;
    const nextUsd = price({ ...NO_USAGE, cacheRead, [freshClass]: Math.round(size) - cacheRead });
    return { spentUsd: sum(turns.map(({ usage }) => price(usage))), nextUsd };
  };
}
