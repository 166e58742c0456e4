/** The values of a text, in groups that can be found again in another run. It is all the evidence that noise.ts needs. */
import * as z from 'zod';
import { getOrAdd, groupBy, sum } from '../../base/lists.js';
import { lengthUnescaped } from '../../base/text.js';
import { hashesOf, hashOf } from './hashes.js';
import { countTokens } from './text.js';
import { type FoundValue, findValues } from './values.js';

export const SAMPLED_IDS = 12;
/** A longer row of numbers is a list, and its numbers share one place. */
const MOST_COLUMNS = 20;
/** How far from a number its name may stand. */
const NAME_REACH = 40;
const NAME_OF_DURATION = /elapsed|duration|latency|took|time|millis|secs|seconds|^ms$|[a-z]Ms$/i;

/** How many values, and their tokens. Ids also have the lowest of their hashes. Other values have a digit of base 36 for the cost of each, unless all cost the same. */
export const valueGroupSchema = z.tuple([z.number(), z.number(), z.string().optional()]);
export type ValueGroup = z.infer<typeof valueGroupSchema>;
/** A group's key starts with its kind. */
export type ValueGroups = Record<string, ValueGroup>;

/** By the key of their group. */
export type Values = Map<string, { text: string; tokens: number }[]>;

/** A token may span a value and the marks beside it. */
function tokensInPlace(whole: string, { at, text }: FoundValue): number {
  const end = at + text.length;
  const [before = ''] = /[^\p{L}\p{N}]*$/u.exec(whole.slice(Math.max(0, at - 4), at)) ?? [];
  const [after = ''] = /^[^\p{L}\p{N}]*/u.exec(whole.slice(end, end + 4)) ?? [];
  return countTokens(before + text + after) - countTokens(before) - countTokens(after);
}

/** It is asked of all ids of one length together, since one alone may lack a kind by chance. */
function kindsOfCharacter(ids: string): string {
  if (ids.includes('%')) return 'escaped';
  if (/^[\da-f:-]+$/i.test(ids)) return /[:-]/.test(ids) ? 'hex in groups' : 'hex';
  return /[a-z]/.test(ids) && /[A-Z]/.test(ids) ? 'mixed' : 'plain';
}

/** A number's place is the last word before it, and how many numbers of its line stand between. */
function placeReader(whole: string): (number: FoundValue) => string {
  let word = '';
  let column = 0;
  let done = 0;
  return ({ at, text }) => {
    const between = whole.slice(Math.max(done, at - NAME_REACH), at);
    const last = between.match(/\p{L}+/gu)?.at(-1);
    column = last || between.includes('\n') ? 0 : Math.min(column + 1, MOST_COLUMNS);
    word = last ?? word;
    done = at + text.length;
    return `${column === 0 && NAME_OF_DURATION.test(word) ? 'duration' : 'number'} ${word} ${column}`;
  };
}

export function valuesIn(whole: string, folders: RegExp): Values {
  const found = findValues(whole, folders);
  const placeOf = placeReader(whole);
  const keyOf = (value: FoundValue): string => {
    // Every value takes a column, and none is a name for the number after it.
    const place = placeOf(value);
    return value.kind === 'number' ? place : value.kind === 'id' ? `id ${lengthUnescaped(value.text)}` : value.kind;
  };
  const values: Values = new Map();
  for (const [key, own] of groupBy(found, keyOf)) {
    const [{ kind }] = own as [FoundValue];
    // Digits cost by their number, so a new port or pid costs what the old one did.
    if (kind === 'port' || kind === 'pid') continue;
    const name =
      kind === 'id'
        ? `${key} ${kindsOfCharacter(own.map(({ text }) => text).join(''))}`
        : key.replace(/ .*/, (place) => ` ${hashOf(place)}`);
    const group = getOrAdd(values, name, () => []);
    for (const value of own) {
      group.push({
        text: value.text,
        tokens: kind === 'number' ? countTokens(value.text) : tokensInPlace(whole, value),
      });
    }
  }
  return values;
}

export function groupsOf(values: Values): ValueGroups {
  const groups = [...values].map(([key, own]): [string, ValueGroup] => {
    const tokens = sum(own.map((value) => value.tokens));
    const costs = own.map((value) => Math.max(0, Math.min(value.tokens, 35)).toString(36));
    if (!key.startsWith('id'))
      return [key, new Set(costs).size > 1 ? [own.length, tokens, costs.join('')] : [own.length, tokens]];
    const sample = hashesOf(own.map(({ text }) => text)).slice(0, SAMPLED_IDS);
    return [key, [own.length, tokens, sample.join('')]];
  });
  return Object.fromEntries(groups);
}

/** The cost of each value of a group other than ids. */
export function costsIn([count, tokens, costs]: ValueGroup): number[] {
  return costs
    ? Array.from(costs, (digit) => Number.parseInt(digit, 36))
    : Array<number>(count).fill(Math.round(tokens / count));
}

/** By group: a 1 for each value that is another in some other round, and a 0 for the rest. A lone 1 stands for all. */
export function varyingIn(values: Values, otherRounds: Values[]): Record<string, string> {
  const masks = [...values].flatMap(([key, own]) => {
    const rounds = otherRounds.map((other) => other.get(key) ?? []).filter(({ length }) => length === own.length);
    const differs = (of: 'text' | 'tokens'): boolean[] =>
      own.map((value, index) => rounds.some((theirs) => theirs[index]?.[of] !== value[of]));
    // Every run has new times. Their length is noise only if it varies too, as when a fraction is sometimes left out.
    const marks = key === 'time' ? [differs('tokens').includes(true)] : differs('text');
    return marks.includes(true) ? [[key, marks.includes(false) ? marks.map(Number).join('') : '1'] as const] : [];
  });
  return Object.fromEntries(masks);
}
