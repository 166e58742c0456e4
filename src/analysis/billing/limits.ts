/** What a host does to a reply that is too long for it. */
import type { Limit } from '../../spec/catalog/host.js';
import type { Model } from '../../spec/catalog/model.js';
import { textTokens } from './text.js';

export interface Shortened {
  text: string;
  noticeTokens: number;
  /** What the host does and why, to follow its name in a sentence. */
  consequence: string;
}

const UNITS = ['characters', 'bytes', 'tokens'] as const;
const VERBS = { save: 'saves to a file', cut: 'cuts the middle of', truncate: 'cuts the end of', refuse: 'refuses' };

function remainder(text: string, fitting: number, { action, preview = 0 }: Limit): string {
  if (action === 'truncate') return text.slice(0, fitting);
  const half = Math.floor(fitting / 2);
  return action === 'cut' ? text.slice(0, half) + text.slice(text.length - half) : text.slice(0, preview);
}

/** Undefined when the reply passes whole. */
export function shorten(text: string, limit: Limit | undefined, model: Model): Shortened | undefined {
  if (!limit) return undefined;
  const sizes = { characters: text.length, bytes: Buffer.byteLength(text), tokens: 0 };
  const share = (unit: (typeof UNITS)[number]): number => (limit[unit] ?? Infinity) / sizes[unit];
  // Counting is slow, and changes nothing for a reply that the host has already taken away whole.
  const isGone =
    (limit.action === 'save' || limit.action === 'refuse') && Math.min(share('characters'), share('bytes')) < 1;
  if (limit.tokens && !isGone) sizes.tokens = textTokens(text, model);
  const unit = UNITS.reduce((tightest, next) => (share(next) < share(tightest) ? next : tightest));
  if (!(share(unit) < 1)) return undefined;
  return {
    text: remainder(text, Math.floor(text.length * share(unit)), limit),
    noticeTokens: limit.noticeTokens,
    consequence: `${VERBS[limit.action]} a reply over ${limit[unit]?.toLocaleString('en-US')} ${unit}`,
  };
}
