/** Words that several parts of an answer share. */
import type { Choice } from '../../analysis/choose/choose.js';
import type { Outcome } from '../../analysis/choose/pair.js';
import { percent } from '../../base/numbers.js';

/** A host by its name, and with what its dollars rest on. */
export function placeName({ terms: { host, caveats } }: Choice): string {
  return caveats.length > 0 ? `${host.id} (${caveats.join(', ')})` : host.id;
}

/** How much less the cheaper of the two adds. */
export function savedIn({ usd }: Outcome): string {
  return percent(1 - Math.min(...usd) / Math.max(...usd) || 0);
}
