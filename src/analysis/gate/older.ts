/**
 * An early toolmeter kept exact counts of a reply's text and of a server's first list of tools, and nothing else. Its
 * baselines and runs are compared only where that is all that there is to count.
 */
import { listed, listedUpTo } from '../../base/numbers.js';
import { INSTRUCTIONS } from '../../recording/call.js';
import { warnIf } from '../../recording/warning.js';
import type { Cell } from '../cell.js';
import type { Counts } from '../count/counts.js';
import { type Measure, MEASURES, OUTPUT_SCHEMAS, STRUCTURED, TASK, TEXT, UPFRONT } from '../count/measures.js';
import { instabilityOf } from '../count/stability.js';
import type { BaselineCell } from './baseline.js';
import type { CellPair } from './broken-replies.js';
import { cannot, type GateWarning, type Remark } from './verdict.js';

const RENEW = 'Renew it with "toolmeter gate --update".';
const LINK = '[Resource link: ';

/** Something that one side of a comparison did not count as the other does. */
export interface Gap {
  what: string;
  hides: Measure[];
}

function hasLink({ trial }: Cell): boolean {
  return trial.calls.some(({ reply }) => reply.some((item) => item.type === 'text' && item.text.startsWith(LINK)));
}

export function gapsIn({ before, after, cell, tolerance }: CellPair): Gap[] {
  if (!before.rules && !cell.trial.textOnly) return [];
  const inEither = (size: (counts: Counts) => number | undefined): boolean => !!(size(before) || size(after));
  const pictures = ({ steps }: Counts): number => Object.keys(steps).filter((key) => key.endsWith(' image')).length;
  const isOneSided = !before.rules !== !cell.trial.textOnly;
  const early = before.rules ? before : after;
  const late = before.rules ? after : before;
  // Today's client may be offered tools that the early one was not.
  const isUnseen = (name: string): boolean => isOneSided && name !== INSTRUCTIONS && !Object.hasOwn(early.tools, name);
  const unseen = Object.keys(UPFRONT.texts(late)).filter(isUnseen);
  const all: [holds: unknown, what: string, hides: Measure[]][] = [
    [unseen.length, `the definition of ${listedUpTo(3, unseen)}`, [UPFRONT]],
    [inEither((counts) => OUTPUT_SCHEMAS.tokens(counts)), 'output schemas', [OUTPUT_SCHEMAS]],
    [inEither((counts) => STRUCTURED.tokens(counts)), 'structuredContent', [TASK, STRUCTURED]],
    [inEither(({ uncountedBytes }) => uncountedBytes), 'binary content', []],
    [hasLink(cell), 'resource links', [TASK, TEXT]],
    [isOneSided && pictures(early) > pictures(late), 'a picture that is now counted as text', [TASK, TEXT]],
    [before.rules && instabilityOf(cell.rounds, tolerance, 'exact'), 'a fixed cost for random values', MEASURES],
  ];
  return all.flatMap(([holds, what, hides]) => (holds ? [{ what, hides }] : []));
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
    `The baseline has the exact counts of an earlier toolmeter, which did not wait for a page to settle or read text in base64. That alone can look like growth. ${RENEW}`,
  );
}
