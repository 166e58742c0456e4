/** Finds the lines of a page's snapshots that could go, and measures the largest groups of them. */
import { excerpt } from '../../base/text.js';
import { type Call, requestText } from '../../recording/call.js';
import { segmentsOf } from '../../recording/reply/parts.js';
import { type Change, type Evidence, inCalls, Tally, withSegments } from './change.js';
import { PageText } from './page-text.js';

const MOST_FINDINGS = 3;
const WORDS = /\w+/g;

export type Range = [from: number, to: number];

/** Some lines that could go, under a name that is the same in every snapshot of the page. */
export interface Cut {
  name: string;
  ranges: Range[];
  /** How many elements the name stands for. */
  count: number;
  /** The first words in it, by which a developer can find it. */
  start: string;
  selector: string;
  /** The refs of the elements that would go. */
  refs?: string[];
}

export function pagesOf(call: Call, { syntax: { parts, page } }: Evidence): PageText[] {
  return segmentsOf(call, parts).flatMap(({ part, text }) =>
    part === 'snapshot' && page ? new PageText(text, page) : [],
  );
}

export function withPages(call: Call, { syntax }: Evidence, edit: (page: PageText) => string[]): Call {
  return withSegments(call, syntax, ({ part, text }) =>
    part === 'snapshot' && syntax.page ? edit(new PageText(text, syntax.page)).join('\n') : text,
  );
}

function cutsUsedBy({ request }: Call, cuts: Cut[]): Cut[] {
  const requested = new Set(requestText(request).match(WORDS));
  return cuts.filter(({ refs }) => refs?.some((ref) => ref.match(WORDS)?.every((word) => requested.has(word))));
}

function linesWithout({ lines }: PageText, ranges: Range[]): string[] {
  const isCut = new Uint8Array(lines.length);
  for (const [from, to] of ranges) isCut.fill(1, from, to);
  return lines.filter((_, index) => !isCut[index]);
}

/** `newSearch` is called once for each conversation, and what it returns is given the snapshots in order. */
export function largestCuts(
  evidence: Evidence,
  newSearch: () => (page: PageText) => Cut[],
  describe: (cut: Cut, example: string, isUsed: boolean) => Pick<Change, 'kind' | 'subject' | 'advice' | 'selector'>,
): Change[] {
  const sizes = new Tally();
  const largest = new Map<string, Cut>();
  const used = new Set<string>();
  for (const { calls } of evidence.conversations) {
    const search = newSearch();
    // Refs start again on each page, so a request can use only those of the latest snapshot.
    let latest: Cut[] = [];
    for (const call of calls) {
      for (const { name } of cutsUsedBy(call, latest)) used.add(name);
      const pages = pagesOf(call, evidence);
      if (pages.length > 0) latest = [];
      for (const page of pages) {
        for (const cut of search(page)) {
          const { name, ranges, count } = cut;
          latest.push(cut);
          sizes.add(name, ranges.flatMap((range) => page.lines.slice(...range)).join('\n').length);
          if (count > (largest.get(name)?.count ?? 0)) largest.set(name, cut);
        }
      }
    }
  }
  const described = (cut: Cut): ReturnType<typeof describe> =>
    describe(cut, cut.start && `, starting with "${excerpt(cut.start, 40)}"`, used.has(cut.name));
  return sizes.names.slice(0, MOST_FINDINGS).map((name) => ({
    ...described(largest.get(name) as Cut),
    lossless: false,
    apply(conversation) {
      const search = newSearch();
      const edit = (page: PageText): string[] =>
        linesWithout(
          page,
          search(page).flatMap((cut) => (cut.name === name ? cut.ranges : [])),
        );
      return inCalls((call) => withPages(call, evidence, edit))(conversation);
    },
  }));
}
