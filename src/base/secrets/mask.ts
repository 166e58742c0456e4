/**
 * Replaces known secrets in a text. No list of escapings is complete, but all of them leave ASCII letters and digits
 * alone. So a secret is also matched by its skeleton, which is those alone, whatever is between them.
 */
import escapeRegExp from 'escape-string-regexp';
import { Dictionary } from './dictionary.js';
import { asJson, encodingsOf, escapingsOf } from './spellings.js';

export interface Secret {
  value: string;
  /** The text that replaces the value, such as `${NAME}`. */
  standIn: string;
  /** It is an ordinary word or number, and so is not replaced inside a longer one. */
  isWord?: boolean;
  /** It is a secret only directly after this text. */
  after?: string;
}

export type Masker = (text: string) => string;

/** The text that replaces a secret. Undefined leaves the secret as it is. */
export type StandInOf = (secret: Secret) => string | undefined;

interface Sign {
  secret: Secret;
  /** The length of the text before the value. */
  lead?: number;
  /** What the text around a short skeleton must match. */
  pattern?: RegExp;
}

interface SecretSpan {
  from: number;
  to: number;
}

type MaskedSpan = SecretSpan & { standIn: string };

/** A part of a text, with what replaces it if it is a secret. */
export interface Piece {
  text: string;
  standIn?: string;
}

type OnSpan = (secret: Secret, span: SecretSpan) => boolean;

/** Fewer letters and digits than this would be found in ordinary text. */
const SHORTEST_SKELETON = 8;
const SHORT_PASSWORD = { fewestLetters: 3, longest: 40, longestEscaped: 400 };

const ESCAPE_SEQUENCES = [
  String.raw`(?:\x1b|\\u001b|\\x1b|\\033|\\e)\[[\d;]*m`,
  String.raw`\\+(?:[ux]\{[\da-fA-F]{1,6}\}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]{2}|[0-3][0-7]{2}|[nrt])?`,
  String.raw`%(?:25)*(?:u[\da-fA-F]{2})?[\da-fA-F]{2}`,
  String.raw`&(?:amp;)*(?:#?\w{2,8};)?`,
  '=(?:[089A-F][\\dA-F]|20|3D)',
];
const NOT_ALPHANUMERIC = /[^A-Za-z\d]+/g;
const ESCAPE = new RegExp(ESCAPE_SEQUENCES.join('|'), 'g');
const BASIC_AUTH = /\b(basic +)([A-Za-z\d+/]{4,}={0,2})/gi;
const STAND_IN = /\$\{\w+\}/g;

export function namedSecret(name: string, value: string): Secret {
  return { value, standIn: `\${${name}}` };
}

/** A text may hold what only looks like an escape, so it is read both ways. Each reading has the text's own length. */
function readingsOf(text: string): string[] {
  const blanked = text.replace(ESCAPE, ({ length }) => ' '.repeat(length));
  return blanked === text ? [text] : [blanked, text];
}

/** For each letter and digit, its place in the text. */
function placesIn(text: string): number[] {
  const places: number[] = [];
  for (const { index, 0: run } of text.matchAll(/[A-Za-z\d]+/g))
    for (let at = index; at < index + run.length; at++) places.push(at);
  return places;
}

/** Matches a short password with any of its symbols escaped in any way. */
function patternOf(value: string): RegExp | undefined {
  const { length } = value.replace(NOT_ALPHANUMERIC, '');
  const isShort = length < SHORTEST_SKELETON && value.length <= SHORT_PASSWORD.longest;
  if (!isShort || length < SHORT_PASSWORD.fewestLetters || length === value.length) return undefined;
  const escape = String.raw`(?:\\{1,4}[uxU0-3][\da-fA-F{}]{2,8}|%(?:25)?[\da-fA-F]{2}|&(?:amp;)?#?\w{2,8};){1,4}`;
  const symbol = (char: string): string => String.raw`(?:[\\^${'`'}]{0,4}${escapeRegExp(char)}|${escape})`;
  return new RegExp(value.replace(/[^A-Za-z\d]/gu, symbol), 'g');
}

/** The match of a pattern that covers a span. */
function matchAround({ from, to }: SecretSpan, pattern: RegExp, text: string): SecretSpan | undefined {
  const { longestEscaped: reach } = SHORT_PASSWORD;
  const start = Math.max(0, from - reach);
  const matches = to - from > reach ? [] : [...text.slice(start, to + reach).matchAll(pattern)];
  return matches
    .map(({ index, 0: found }) => ({ from: start + index, to: start + index + found.length }))
    .find((match) => match.from <= from && match.to >= to);
}

function standsAlone({ from, to }: SecretSpan, text: string): boolean {
  const before = text.slice(Math.max(0, from - 3), from);
  return /(^|\W|\\[nrt]|%[\dA-F]{2})$/.test(before) && !/\w/.test(text[to] ?? '');
}

/** In order, and with those that overlap joined. */
function joined(text: string, spans: MaskedSpan[]): MaskedSpan[] {
  // A text may be masked twice, and a short secret may be a part of a variable's name.
  const earlier = [...text.matchAll(STAND_IN)].map(({ index, 0: found }) => ({
    from: index,
    to: index + found.length,
  }));
  const all: MaskedSpan[] = [];
  let next = 0;
  for (const span of spans.sort((a, b) => a.from - b.from || b.to - a.to)) {
    while ((earlier[next]?.to ?? Infinity) <= span.from) next++;
    const around = earlier[next];
    const last = all.at(-1);
    if (around && around.from <= span.from && span.to <= around.to) continue;
    if (last && span.from < last.to) last.to = Math.max(last.to, span.to);
    else all.push(span);
  }
  return all;
}

/** Masking takes time that is linear in the text, however many secrets there are. */
export class KnownSecrets {
  private readonly spellings = new Dictionary<Sign>();
  private readonly skeletons = new Dictionary<Sign>();
  private hasSkeletons = false;

  add(secret: Secret): void {
    const { value, after } = secret;
    if (after !== undefined) {
      const twice = (text: string): string => asJson(asJson(text));
      for (const escaped of [String, asJson, twice])
        this.spellings.add(escaped(after + value), { secret, lead: escaped(after).length });
      return;
    }
    const sign = { secret };
    const encodings = encodingsOf(value);
    for (const spelling of new Set([...encodings, ...escapingsOf(value)]))
      if (spelling) this.spellings.add(spelling, sign, !secret.isWord);
    const skeletonsOf = (text: string): string[] => readingsOf(text).map((each) => each.replace(NOT_ALPHANUMERIC, ''));
    const long = encodings.flatMap(skeletonsOf).filter(({ length }) => length >= SHORTEST_SKELETON);
    for (const skeleton of new Set(secret.isWord ? [] : long)) this.addSkeleton(skeleton, sign);
    const pattern = patternOf(value);
    for (const skeleton of new Set(pattern && skeletonsOf(value))) this.addSkeleton(skeleton, { secret, pattern });
  }

  mask(text: string, standInOf?: StandInOf): string {
    return this.split(text, standInOf)
      .map((piece) => piece.standIn ?? piece.text)
      .join('');
  }

  split(text: string, standInOf: StandInOf = ({ standIn }) => standIn): Piece[] {
    const spans: MaskedSpan[] = [];
    const take: OnSpan = (secret, span) => {
      const standIn = standInOf(secret);
      if (standIn === undefined) return false;
      // A secret that repeats itself matches at every place of a long run.
      const last = spans.at(-1);
      if (last?.standIn === standIn && last.from <= span.from && span.from < last.to)
        last.to = Math.max(last.to, span.to);
      else spans.push({ from: span.from, to: span.to, standIn });
      return true;
    };
    this.searchSpellings(text, take);
    if (this.hasSkeletons) for (const reading of readingsOf(text)) this.searchSkeletons(text, reading, take);
    for (const { index, 0: whole, 1: scheme = '', 2: login = '' } of text.matchAll(BASIC_AUTH)) {
      const span = { from: index + scheme.length, to: index + whole.length };
      this.searchSpellings(Buffer.from(login, 'base64').toString(), (secret) => take(secret, span));
    }
    const pieces: Piece[] = [];
    let done = 0;
    for (const { from, to, standIn } of spans.length > 0 ? joined(text, spans) : []) {
      pieces.push({ text: text.slice(done, from) }, { text: text.slice(from, to), standIn });
      done = to;
    }
    return [...pieces, { text: text.slice(done) }];
  }

  private addSkeleton(skeleton: string, sign: Sign): void {
    if (!skeleton) return;
    this.skeletons.add(skeleton, sign);
    this.hasSkeletons = true;
  }

  private searchSpellings(text: string, onSpan: OnSpan): void {
    this.spellings.search(text, ({ secret, lead = 0 }, from, to) => {
      const span = { from: from + lead, to };
      return (!secret.isWord || standsAlone(span, text)) && onSpan(secret, span);
    });
  }

  private searchSkeletons(text: string, reading: string, onSpan: OnSpan): void {
    let places: number[] | undefined;
    this.skeletons.search(reading.replace(NOT_ALPHANUMERIC, ''), ({ secret, pattern }, from, to) => {
      places ??= placesIn(reading);
      const letters = { from: places[from] as number, to: (places[to - 1] as number) + 1 };
      const span = pattern ? matchAround(letters, pattern, text) : letters;
      return !!span && onSpan(secret, span);
    });
  }
}

/** Of two secrets with one value, the later gives the stand-in. */
export function maskerFor(secrets: Secret[]): Masker {
  if (secrets.length === 0) return (text) => text;
  const known = new KnownSecrets();
  for (const secret of secrets.toReversed()) known.add(secret);
  return (text) => known.mask(text);
}

/** A shorter value is often a setting such as `en` or `true`, and masking it would damage ordinary words and numbers. */
export function isDistinctive({ value }: { value: string }): boolean {
  return value.length >= 6;
}

/** Whether two texts may have been the same before some of their words were masked. */
export function mayBeSame(first: string, second: string): boolean {
  const fits = (masked: string, other: string): boolean => {
    const [start = '', ...pieces] = masked.split(STAND_IN);
    const end = pieces.pop();
    if (end === undefined || !other.startsWith(start)) return false;
    let at = start.length;
    for (const piece of pieces) {
      at = other.indexOf(piece, at + 1);
      if (at < 0) return false;
      at += piece.length;
    }
    return other.length - end.length > at && other.endsWith(end);
  };
  return first === second || fits(first, second) || fits(second, first);
}
