/**
 * Finds the values in a text that may differ between two runs of one tool. A shape never makes a value noise: noise.ts
 * decides that, from what was seen to change.
 */
import { countTokens } from './text.js';

export interface FoundValue {
  kind: 'folder' | 'time' | 'port' | 'pid' | 'age' | 'duration' | 'id' | 'number';
  at: number;
  text: string;
}

type Finder = [kind: FoundValue['kind'], pattern: RegExp, isOfKind?: (found: string) => boolean];

export const LOCAL_PORT = /(?<=(?:127\.0\.0\.1|0\.0\.0\.0|localhost|\[::1?\]):)\d{2,5}\b/g;
/** Random characters take about 0.6 tokens each, and words about 0.25. */
const RANDOM_DENSITY = 0.45;
const LEAST_DENSITY = 1 / 3;

const CLOCK = String.raw`(?<![\w:])\d\d?:\d\d:\d\d(?:[.,]\d+)?(?![:\d])`;
const ISO_TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d[-:]\d\d(?:[-:]\d\d(?:[-.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`;
const UNIT = '(?:(?:milli)?sec(?:ond)?|min(?:ute)?|hour|hr|day|week|wk|month|year|yr)s?';
const AMOUNT = String.raw`\d{1,12}(?:[.,]\d+){0,3}(?:e-\d+)? ?(?:${UNIT}|[nµμum]s|mo|[smhdwy])`;
const SPAN = `${AMOUNT}(?:(?:,? ?| and )${AMOUNT}){0,3}`;
const ISO_SPAN = String.raw`P(?:\d+D)?T(?:[\d.]+[HMS]){1,3}`;
const SOME = '(?:half )?an?|a few|a couple of|several|one|two|three';
const ROUGH_SPAN = `(?:(?:about|over|almost|less than) )?(?:${SPAN}|(?:${SOME}) ${UNIT}|moments|seconds)`;
const NEAR_DAY = String.raw`(?:yesterday|today|tomorrow)(?: at \d\d?:\d\d(?: ?[AP]M)?)?`;
const AGE = [
  String.raw`${ROUGH_SPAN}\.? (?:ago|from now|left|remaining)`,
  `up ${ROUGH_SPAN}`,
  // "Done in 1.2s" is a duration.
  String.raw`in (?=\D|\d+ (?:min|hour|day|week|month|year))${ROUGH_SPAN}`,
  `(?:just )?now|${NEAR_DAY}|(?:last|this|next) ${UNIT}`,
].join('|');

function isDense(word: string, density = RANDOM_DENSITY): boolean {
  return countTokens(word) >= density * word.length;
}

/** An id that is mostly zeros was not drawn at random. */
function isVaried(word: string): boolean {
  return /\d/.test(word) && /[a-z]/i.test(word) && new Set(word).size > Math.min(word.length, 20) / 4;
}

/** Each looks only at what those before it have left. */
const FINDERS: Finder[] = [
  ['time', new RegExp(`${ISO_TIME}|${CLOCK}`, 'g')],
  ['port', LOCAL_PORT],
  ['pid', /(?<=\bpid\W{1,3})\d+/gi],
  // A password's hash, whose alphabet has a dot.
  ['id', /\$\w{1,9}\$[\w./$=,+-]{20,}/g],
  // Base64 and its relatives, also when an address has escaped them.
  ['id', /[\w+/%-]{8,}={0,2}/g, (word) => /[a-z]/.test(word) && /.[A-Z]/.test(word) && isDense(word)],
  ['id', /(?<![a-z\d])[\da-f][\da-f:-]{5,200}[\da-f](?![a-z\d])/gi, isVaried],
  ['age', new RegExp(String.raw`(?<![\w+/-])(?:${AGE})(?![\w+/-])`, 'gi')],
  ['duration', new RegExp(String.raw`(?<![\w.+/%-])(?:${SPAN}|${ISO_SPAN})(?![\w+/%=-])`, 'g')],
  ['id', /[a-z\d]{6,}/gi, (word) => isVaried(word) && isDense(word)],
];

/** In the order of the text. `folders` matches the run's own. */
export function findValues(text: string, folders: RegExp): FoundValue[] {
  const values: FoundValue[] = [];
  const take = (rest: string, [kind, pattern, isOfKind]: Finder): string =>
    rest.replace(pattern, (found: string, at: number) => {
      if (isOfKind && !isOfKind(found)) return found;
      values.push({ kind, at, text: found });
      return '\0'.repeat(found.length);
    });
  const rest = FINDERS.reduce(take, take(text, ['folder', folders]));
  // By chance, one id among others of its length may be all digits, all letters, or cheaper than most.
  const lengths = new Set(values.filter(({ kind }) => kind === 'id').map((id) => id.text.length));
  const isLikeThem = (word: string): boolean =>
    lengths.has(word.length) && !/^[A-Z][a-z]+$/.test(word) && isDense(word, LEAST_DENSITY);
  take(take(rest, ['id', /(?<![a-z\d.])[a-z\d]{6,}/gi, isLikeThem]), ['number', /\d+(?:\.\d+)?(?:e[+-]\d+)?/g]);
  return values.sort((a, b) => a.at - b.at);
}

/** `by` returns undefined for a value that is to stay. */
export function replaceValues(text: string, folders: RegExp, by: (value: FoundValue) => string | undefined): string {
  let done = 0;
  const pieces = findValues(text, folders).map((value) => {
    const before = text.slice(done, value.at);
    done = value.at + value.text.length;
    return before + (by(value) ?? value.text);
  });
  return pieces.join('') + text.slice(done);
}
