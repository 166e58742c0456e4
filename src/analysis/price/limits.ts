/** What a host does to a reply that is too long for it. */
import type { Limit } from '../../spec/catalog/host.js';
import type { Model } from '../../spec/catalog/model.js';
import { textTokens } from './text.js';

export interface Shortened {
  /** What the model is shown. */
  text: string;
  whole: string;
  /** How many of its characters the host would have passed. */
  fitting: number;
  /** What the model must still read to have all of it. A saved file is read from its start. */
  rest: string;
  /** No reply that passes has more tokens, since a token is at least one character. */
  mostTokens: number;
  noticeTokens: number;
  /** What the host does and why, to follow its name in a sentence. */
  consequence: string;
}

const UNITS = ['characters', 'bytes', 'tokens', 'lines'] as const;
type Unit = (typeof UNITS)[number];
const VERBS = {
  save: 'saves to a file',
  cut: 'cuts the middle of',
  truncate: 'cuts the end of',
  tail: 'cuts the start of',
  refuse: 'refuses',
};

function divided(text: string, fitting: number, { action, preview }: Limit): Pick<Shortened, 'text' | 'rest'> {
  if (action === 'save' || action === 'refuse') return { text: text.slice(0, preview ?? 0), rest: text };
  const start = { truncate: fitting, tail: 0, cut: Math.min(fitting, preview ?? Math.floor(fitting / 2)) }[action];
  const end = text.length - (fitting - start);
  return { text: text.slice(0, start) + text.slice(end), rest: text.slice(start, end) };
}

/** Undefined when the reply passes whole. */
export function shorten(text: string, limit: Limit | undefined, model: Model): Shortened | undefined {
  if (!limit) return undefined;
  const lines = limit.lines ? text.trimEnd().split('\n').length : 0;
  const sizes = { characters: text.length, bytes: Buffer.byteLength(text), tokens: 0, lines };
  const share = (unit: Unit): number => (limit[unit] ?? Infinity) / sizes[unit];
  // Counting is slow, and changes nothing for a reply that the host has already taken away whole.
  const isGone =
    (limit.action === 'save' || limit.action === 'refuse') && Math.min(share('characters'), share('bytes')) < 1;
  if (limit.tokens && !isGone) sizes.tokens = textTokens(text, model);
  const unit = UNITS.reduce((tightest, next) => (share(next) < share(tightest) ? next : tightest));
  if (!(share(unit) < 1)) return undefined;
  const rule = limit.beyond && text.length > limit.beyond.characters ? limit.beyond : limit;
  const fitting = Math.floor(text.length * share(unit) * (limit.share ?? 1));
  return {
    ...divided(text, fitting, rule),
    fitting,
    whole: text,
    mostTokens: Math.min(limit.tokens ?? Infinity, limit.characters ?? Infinity, limit.bytes ?? Infinity),
    noticeTokens: rule.noticeTokens,
    consequence: `${VERBS[rule.action]} a reply over ${limit[unit]?.toLocaleString('en-US')} ${unit}`,
  };
}
