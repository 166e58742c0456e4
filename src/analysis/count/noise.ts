/**
 * How much of the difference between two exact counts is noise. Only a value that took the place of another of its
 * group can be noise, and it then costs what that one did. A value that was added or removed costs exactly what it costs.
 */
import { sum } from '../../base/lists.js';
import { type Counts, OUTPUT_SCHEMA, type Texts } from './counts.js';
import { splitHashes } from './hashes.js';
import type { TextRecord } from './text-record.js';
import { SAMPLED_IDS, type ValueGroup } from './value-groups.js';

/** On a slower machine a duration gains a digit. A decimal point and a fraction take two tokens. */
const LONGER_SPELLING = 2;

/** Whether a sample has an id that the other side surely lacks. */
function hasOwnId([, , sample]: ValueGroup, [, , other]: ValueGroup): boolean {
  const theirs = splitHashes(other);
  const isCovered = (hash: string): boolean => theirs.length < SAMPLED_IDS || hash < (theirs.at(-1) as string);
  return splitHashes(sample).some((hash) => isCovered(hash) && !theirs.includes(hash));
}

/** What the values of `after` cost more than as many of `before`. */
function replacementCost([wereThere, cost]: ValueGroup, [areThere, tokens]: ValueGroup): number {
  return Math.min(wereThere, areThere) * (tokens / areThere - cost / wereThere);
}

function groupNoise(key: string, before: TextRecord, after: TextRecord): number {
  const was = before.values?.[key];
  const is = after.values?.[key];
  if (!was || !is) return 0;
  const cost = replacementCost(was, is);
  const [kind] = key.split(' ');
  if (kind === 'folder' || kind === 'age' || kind === 'secret') return cost;
  if (before.varying?.includes(key) || after.varying?.includes(key)) return cost;
  // An application keeps its ids for all the rounds of a run, and has new ones in the next.
  if (kind === 'id') return hasOwnId(was, is) && hasOwnId(is, was) ? cost : 0;
  // One round cannot show that a duration varies.
  const isUnseen = kind === 'duration' && !before.varying && !after.varying;
  return isUnseen && Math.abs(cost) < LONGER_SPELLING * Math.min(was[0], is[0]) ? cost : 0;
}

function textNoise(before: TextRecord | undefined, after: TextRecord | undefined): number {
  if (!before || !after) return 0;
  return Math.round(sum(Object.keys(before.values ?? {}).map((key) => groupNoise(key, before, after))));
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

/** Two counts whose differences are the tool's own. They are for comparing, and are never shown as counts. */
export function withoutNoise(before: Counts, after: Counts): { before: Counts; after: Counts } {
  const secrets = before.upfrontSecrets && after.upfrontSecrets;
  const hidden = secrets ? Math.round(replacementCost(before.upfrontSecrets as ValueGroup, secrets)) : 0;
  return {
    before: reduced(before, () => 0, 0),
    after: reduced(after, (list, key) => textNoise(before[list][key], after[list][key]), hidden),
  };
}
