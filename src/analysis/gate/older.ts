/**
 * Earlier baselines are compared only where their counts mean the same as today's. Format 1 has exact counts of a reply's
 * text and of a server's first list of tools, and nothing else. Format 2 gave ids, times and paths a fixed cost.
 */
import { listed, listedUpTo } from '../../base/numbers.js';
import { INSTRUCTIONS } from '../../recording/call.js';
import { warnIf } from '../../recording/warning.js';
import type { Counts } from '../count/counts.js';
import { hashOf, splitHashes } from '../count/hashes.js';
import { type Measure, MEASURES, OUTPUT_SCHEMAS, STRUCTURED, TASK, TEXT, UPFRONT } from '../count/measures.js';
import { type TextRecord, textsOf } from '../count/text-record.js';
import { exceeds } from '../count/tolerance.js';
import type { BaselineCell } from './baseline.js';
import type { CellPair } from './broken-replies.js';
import type { TextChange } from './changes.js';
import { cannot, type GateWarning, type Remark } from './verdict.js';

const RENEW = 'Renew it with "toolmeter gate --update".';
/** A link was counted as its JSON then, and is one line today. */
const LINK = /"resource_link"|^\[Resource link: /;
/** What format 2 wrote in place of a value whose cost it changed. */
const FIXED_COST = /<(?:folder|path|uuid|id|time|date)>/;
/** Format 1 shared the marks between the definitions among them. */
const SHARE_OF_MARKS = 2;

type EarlyPair = CellPair & { before: BaselineCell };

/** Something that one side of a comparison did not count as the other does. */
export interface Gap {
  what: string;
  hides: Measure[];
}

function holds(pattern: RegExp, { steps }: Counts): boolean {
  return Object.values(steps).some((record) => textsOf(record).some((line) => pattern.test(line)));
}

/** Of a long reply a baseline keeps only hashes. If it held links, it was counted too high, and growth looks like none. */
function mayHideLinks({ before, after, cell, tolerance }: EarlyPair): boolean {
  const hasGrown = exceeds(after.taskTokens - before.taskTokens, before.taskTokens, tolerance);
  if (before.rules !== 1 || cell.driver.transport !== 'mcp' || hasGrown) return false;
  return Object.entries(before.steps).some(
    ([key, { lineHashes, tokens }]) => lineHashes && tokens !== after.steps[key]?.tokens,
  );
}

/** Whether a text of format 2 had no value with a fixed cost, so that its count is an exact one. */
function isExact(before: TextRecord, after: TextRecord | undefined): boolean {
  if (before.text) return !before.text.some((line) => FIXED_COST.test(line));
  // A hash shows what its line held only if today's text has that very line.
  const lines = after?.lines?.flatMap(({ text, seen = text }) => (seen.includes('<folder>') ? [] : [text, seen])) ?? [];
  const today = new Set(lines.map(hashOf));
  return splitHashes(before.lineHashes).every((hash) => today.has(hash));
}

function fixedCostGaps({ before, after }: EarlyPair): Gap[] {
  const hides = MEASURES.filter((measure) => {
    const now = measure.texts(after);
    return !Object.entries(measure.texts(before)).every(([key, record]) => isExact(record, now[key]));
  });
  return hides.length > 0 ? [{ what: 'a text that has changed, or that holds ids, times or paths', hides }] : [];
}

function hasNoise({ ignored, values = {}, varying = {} }: TextRecord): boolean {
  return (
    !!ignored ||
    Object.keys(varying).length > 0 ||
    Object.keys(values).some((key) => !/^(number|duration|time)/.test(key))
  );
}

function textOnlyGaps(pair: EarlyPair): Gap[] {
  const { before, after, cell } = pair;
  const isEarly = before.rules === 1;
  const inEither = (size: (counts: Counts) => number | undefined): boolean => !!(size(before) || size(after));
  const pictures = ({ steps }: Counts): number => Object.keys(steps).filter((key) => key.endsWith(' image')).length;
  const isOneSided = isEarly !== !!cell.trial.textOnly;
  const early = isEarly ? before : after;
  const late = isEarly ? after : before;
  // Today's client may be offered tools that the early one was not.
  const isUnseen = (name: string): boolean => isOneSided && name !== INSTRUCTIONS && !Object.hasOwn(early.tools, name);
  const unseen = Object.keys(UPFRONT.texts(late)).filter(isUnseen);
  const isNoisy = after.taskTokens !== before.taskTokens && Object.values(after.steps).some(hasNoise);
  const all: [isThere: unknown, what: string, hides: Measure[]][] = [
    [unseen.length, `the definition of ${listedUpTo(3, unseen)}`, [UPFRONT]],
    [inEither((counts) => OUTPUT_SCHEMAS.tokens(counts)), 'output schemas', [OUTPUT_SCHEMAS]],
    [inEither((counts) => STRUCTURED.tokens(counts)), 'structuredContent', [TASK, STRUCTURED]],
    [inEither(({ uncountedBytes }) => uncountedBytes), 'binary content', []],
    [holds(LINK, before) || holds(LINK, after), 'resource links', [TASK, TEXT]],
    [mayHideLinks(pair), 'a long reply that has changed', []],
    [isEarly && cell.trial.calls.some(({ decoded }) => decoded), 'text in base64', [TASK, TEXT]],
    [isOneSided && pictures(early) > pictures(late), 'a picture that is now counted as text', [TASK, TEXT]],
    [isEarly && isNoisy, 'random values', MEASURES],
  ];
  return all.flatMap(([isThere, what, hides]) => (isThere ? [{ what, hides }] : []));
}

export function gapsIn(pair: EarlyPair): Gap[] {
  const { before, cell } = pair;
  return [
    ...(before.rules === 1 || cell.trial.textOnly ? textOnlyGaps(pair) : []),
    ...(before.rules === 2 ? fixedCostGaps(pair) : []),
  ];
}

/** Format 1 split its texts into other lines, so every line would look new. */
export function asEarlyShows(changes: TextChange[]): TextChange[] {
  return changes
    .filter(({ step, tokens }) => step > 0 || Math.abs(tokens) > SHARE_OF_MARKS)
    .map((change) => ({ ...change, diff: [], volatile: undefined }));
}

export function gapRemarks(gaps: Gap[], { rules }: BaselineCell): Remark[] {
  if (gaps.length === 0) return [];
  const problem = `is from an earlier toolmeter, so it has no count of today's kind for ${listed(gaps.map(({ what }) => what))}.`;
  return [cannot(rules ? `The baseline ${problem} ${RENEW}` : `The stored run ${problem} Make the run again.`)];
}

export function oldBaselineWarning(cells: BaselineCell[]): GateWarning[] {
  return warnIf(
    cells.some(({ rules }) => rules === 1),
    'old-baseline',
    `The baseline has the exact counts of an earlier toolmeter, which did not wait for a page to settle. That alone can look like growth. ${RENEW}`,
  );
}
