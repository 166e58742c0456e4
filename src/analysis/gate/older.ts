/**
 * An early toolmeter kept exact counts of a reply's text and of a server's first list of tools, and nothing else. Its
 * baselines and runs are compared only where that is all that there is to count.
 */
import { listed, listedUpTo } from '../../base/numbers.js';
import { INSTRUCTIONS } from '../../recording/call.js';
import { warnIf } from '../../recording/warning.js';
import type { Counts } from '../count/counts.js';
import { type Measure, MEASURES, OUTPUT_SCHEMAS, STRUCTURED, TASK, TEXT, UPFRONT } from '../count/measures.js';
import { instabilitiesOf } from '../count/stability.js';
import { textsOf } from '../count/text-record.js';
import { exceeds } from '../count/tolerance.js';
import type { BaselineCell } from './baseline.js';
import type { CellPair } from './broken-replies.js';
import { cannot, type GateWarning, type Remark } from './verdict.js';

const RENEW = 'Renew it with "toolmeter gate --update".';
/** A link was counted as its JSON then, and is one line today. */
const LINK = /"resource_link"|^\[Resource link: /;
const RANDOM_ID = /<(uu)?id>/;

/** Something that one side of a comparison did not count as the other does. */
export interface Gap {
  what: string;
  hides: Measure[];
}

function holds(pattern: RegExp, { steps }: Counts): boolean {
  return Object.values(steps).some((record) => textsOf(record).some((line) => pattern.test(line)));
}

/** Of a long reply a baseline keeps only hashes. If it held links, it was counted too high, and growth looks like none. */
function mayHideLinks({ before, after, cell, tolerance }: CellPair): boolean {
  const hasGrown = exceeds(after.taskTokens - before.taskTokens, before.taskTokens, tolerance);
  if (!before.rules || cell.driver.transport !== 'mcp' || hasGrown) return false;
  return Object.entries(before.steps).some(
    ([key, { lineHashes, tokens }]) => lineHashes && tokens !== after.steps[key]?.tokens,
  );
}

export function gapsIn(pair: CellPair): Gap[] {
  const { before, after, cell, tolerance } = pair;
  if (!before.rules && !cell.trial.textOnly) return [];
  const inEither = (size: (counts: Counts) => number | undefined): boolean => !!(size(before) || size(after));
  const pictures = ({ steps }: Counts): number => Object.keys(steps).filter((key) => key.endsWith(' image')).length;
  const isOneSided = !before.rules !== !cell.trial.textOnly;
  const early = before.rules ? before : after;
  const late = before.rules ? after : before;
  // Today's client may be offered tools that the early one was not.
  const isUnseen = (name: string): boolean => isOneSided && name !== INSTRUCTIONS && !Object.hasOwn(early.tools, name);
  const unseen = Object.keys(UPFRONT.texts(late)).filter(isUnseen);
  const isNoisy = (): unknown =>
    (after.taskTokens !== before.taskTokens && holds(RANDOM_ID, after)) ||
    instabilitiesOf(cell.rounds, tolerance, 'exact')[0];
  const all: [isThere: unknown, what: string, hides: Measure[]][] = [
    [unseen.length, `the definition of ${listedUpTo(3, unseen)}`, [UPFRONT]],
    [inEither((counts) => OUTPUT_SCHEMAS.tokens(counts)), 'output schemas', [OUTPUT_SCHEMAS]],
    [inEither((counts) => STRUCTURED.tokens(counts)), 'structuredContent', [TASK, STRUCTURED]],
    [inEither(({ uncountedBytes }) => uncountedBytes), 'binary content', []],
    [holds(LINK, before) || holds(LINK, after), 'resource links', [TASK, TEXT]],
    [mayHideLinks(pair), 'a long reply that has changed', []],
    [before.rules && cell.trial.calls.some(({ decoded }) => decoded), 'text in base64', [TASK, TEXT]],
    [isOneSided && pictures(early) > pictures(late), 'a picture that is now counted as text', [TASK, TEXT]],
    [before.rules && isNoisy(), 'random values', MEASURES],
  ];
  return all.flatMap(([isThere, what, hides]) => (isThere ? [{ what, hides }] : []));
}

export function gapRemarks(gaps: Gap[], { rules }: BaselineCell): Remark[] {
  if (gaps.length === 0) return [];
  const problem = `is from an earlier toolmeter, so it has no count of today's kind for ${listed(gaps.map(({ what }) => what))}.`;
  return [cannot(rules ? `The baseline ${problem} ${RENEW}` : `The stored run ${problem} Make the run again.`)];
}

export function oldBaselineWarning(cells: BaselineCell[]): GateWarning[] {
  return warnIf(
    cells.some(({ rules }) => rules),
    'old-baseline',
    `The baseline has the exact counts of an earlier toolmeter, which did not wait for a page to settle. That alone can look like growth. ${RENEW}`,
  );
}
