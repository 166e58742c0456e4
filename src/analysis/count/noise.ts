/**
 * How much of the difference between two exact counts is noise. Only a value that took the place of another of its
 * group can be noise, and it then costs what that one did. A value that was added or removed costs exactly what it costs.
 */
import { mean, variance } from 'simple-statistics';
import { sum } from '../../base/lists.js';
import { type Counts, OUTPUT_SCHEMA, type Texts } from './counts.js';
import { splitHashes } from './hashes.js';
import type { TextRecord } from './text-record.js';
import { costsIn, SAMPLED_IDS, type ValueGroup } from './value-groups.js';

/** On a slower machine a duration gains a digit. A decimal point and a fraction take two tokens. */
const LONGER_SPELLING = 2;
/** Values that got cheaper by this many standard errors did not do so by chance. */
const BEYOND_CHANCE = 4;

interface Noise {
  tokens: number;
  /** The values cost less than before, and not by chance. The tool may have shortened them. */
  isFirmFall?: boolean;
}

/** Whether a sample has an id that the other side surely lacks. */
function hasOwnId([, , sample]: ValueGroup, [, , other]: ValueGroup): boolean {
  const theirs = splitHashes(other);
  const isCovered = (hash: string): boolean => theirs.length < SAMPLED_IDS || hash < (theirs.at(-1) as string);
  return splitHashes(sample).some((hash) => isCovered(hash) && !theirs.includes(hash));
}

/** What the values of `after` cost more than as many typical ones of `before`. */
function typicalDifference([wereThere, cost]: ValueGroup, [areThere, tokens]: ValueGroup): number {
  return Math.min(wereThere, areThere) * (tokens / areThere - cost / wereThere);
}

/** The costs that the other side does not have as well. */
function unmatched(costs: number[], others: number[]): number[] {
  const left: number[] = [];
  for (const cost of others) left[cost] = (left[cost] ?? 0) + 1;
  return costs.filter((cost) => (left[cost] = (left[cost] ?? 0) - 1) < 0);
}

function replacement(was: number[], is: number[], mayBeChance: boolean): Noise {
  const gone = unmatched(was, is);
  const come = unmatched(is, was);
  if (gone.length === 0 || come.length === 0) return { tokens: 0 };
  const tokens = typicalDifference([gone.length, sum(gone)], [come.length, sum(come)]);
  const error = mayBeChance ? Math.sqrt(variance(was) / was.length + variance(is) / is.length) : 0;
  return { tokens, isFirmFall: tokens < 0 && mean(was) - mean(is) > BEYOND_CHANCE * error };
}

/** The costs of the values that were seen to vary. The other side's rounds show that too, where the places are the same. */
function varyingCosts(costs: number[], own = '', others = '', otherCount: number): number[] {
  const varies = (mask: string, index: number): boolean => mask === '1' || mask[index] === '1';
  const isAligned = otherCount === costs.length || others === '1';
  return costs.filter((_, index) => varies(own, index) || (isAligned && varies(others, index)));
}

function groupNoise(key: string, before: TextRecord, after: TextRecord, isDefinition: boolean): Noise {
  const was = before.values?.[key];
  const is = after.values?.[key];
  if (!was || !is) return { tokens: 0 };
  const [kind] = key.split(' ');
  const variedBefore = before.varying?.[key];
  const variesNow = after.varying?.[key];
  const varies = !!(variedBefore ?? variesNow);
  // An application keeps its ids for all the rounds of a run, and has new ones in the next.
  const isRandom = kind === 'secret' || (kind === 'id' && (varies || (hasOwnId(was, is) && hasOwnId(is, was))));
  if (isRandom || kind === 'id') return { tokens: isRandom ? typicalDifference(was, is) : 0 };
  if (kind === 'folder') return { tokens: replacement(costsIn(was), costsIn(is), false).tokens };
  // In a definition, a relative time is an example, and does not age.
  if (kind === 'age' && !isDefinition) return replacement(costsIn(was), costsIn(is), varies);
  if (varies) {
    const earlier = varyingCosts(costsIn(was), variedBefore, variesNow, is[0]);
    return replacement(earlier, varyingCosts(costsIn(is), variesNow, variedBefore, was[0]), true);
  }
  // One round cannot show that a duration varies.
  const isUnseen = kind === 'duration' && !before.varying && !after.varying;
  const isNear = Math.abs(is[1] / is[0] - was[1] / was[0]) < LONGER_SPELLING;
  return isUnseen && isNear ? replacement(costsIn(was), costsIn(is), true) : { tokens: 0 };
}

/** `noiseIn` gives the noise in a text, besides what is ignored. */
function reduced(counts: Counts, noiseIn: (list: 'tools' | 'steps', key: string) => number, hidden: number): Counts {
  const less = (list: 'tools' | 'steps'): Texts => {
    const entries = Object.entries(counts[list]).map(([key, record]) => {
      const tokens = record.tokens - (record.ignored ?? 0) - noiseIn(list, key);
      // A copy would split the text into lines, which is slow and seldom needed.
      return [key, Object.create(record, { tokens: { value: tokens } }) as TextRecord] as const;
    });
    return Object.fromEntries(entries);
  };
  const tools = less('tools');
  const steps = less('steps');
  const taken = (keys: string[], from: Texts, left: Texts): number =>
    sum(keys.map((key) => (from[key]?.tokens ?? 0) - (left[key]?.tokens ?? 0)));
  const definitions = Object.keys(tools).filter((key) => !key.endsWith(OUTPUT_SCHEMA));
  return {
    ...counts,
    tools,
    steps,
    upfrontTokens: counts.upfrontTokens - taken(definitions, counts.tools, tools) - hidden,
    taskTokens: counts.taskTokens - (taskShare(counts.steps) - taskShare(steps)),
  };
}

/** The requests, and the larger form of each step's replies. */
function taskShare(steps: Texts): number {
  const byStep = new Map<number, { request: number; structured: number; image: number; text: number }>();
  for (const [key, { tokens }] of Object.entries(steps)) {
    const [step = '', part] = key.split(' ');
    const own = byStep.get(Number(step)) ?? { request: 0, structured: 0, image: 0, text: 0 };
    own[part === 'request' || part === 'structured' || part === 'image' ? part : 'text'] += tokens;
    byStep.set(Number(step), own);
  }
  return sum([...byStep.values()].map((own) => own.request + own.image + Math.max(own.text, own.structured)));
}

/**
 * Two counts whose differences are the tool's own. They are for comparing, and are never shown as counts. With
 * `keepsFalls`, values that clearly got cheaper count as the saving that they may be.
 */
export function withoutNoise(before: Counts, after: Counts, keepsFalls = false): { before: Counts; after: Counts } {
  const noiseIn = (list: 'tools' | 'steps', key: string): number => {
    const was = before[list][key];
    const is = after[list][key];
    const all =
      was && is ? Object.keys(was.values ?? {}).map((group) => groupNoise(group, was, is, list === 'tools')) : [];
    return Math.round(sum(all.map(({ tokens, isFirmFall }) => (keepsFalls && isFirmFall ? 0 : tokens))));
  };
  const { upfrontSecrets: secrets } = before;
  const hidden = secrets && after.upfrontSecrets ? Math.round(typicalDifference(secrets, after.upfrontSecrets)) : 0;
  return { before: reduced(before, () => 0, 0), after: reduced(after, noiseIn, hidden) };
}
