/** What would make a page's snapshots smaller. */
import { getOrAdd } from '../../base/lists.js';
import { counted, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Call, requestText } from '../../recording/call.js';
import { segmentsOf } from '../../recording/reply/parts.js';
import { type Change, callsIn, type Evidence, type Finder, inCalls, Tally, withSegments } from './change.js';
import { FEWEST_REPEATS, PageText } from './page-text.js';

const KEPT_ITEMS = 10;
const MOST_FINDINGS = 3;
const FEWEST_COPIED_NODES = 5;
const WORDS = /\w+/g;
const MARKER = / \[(?!ref=)[a-z]+=[a-z-]+\]/g;

type Range = [from: number, to: number];

/** Some lines that could go, under a name that is the same in every snapshot of the page. */
interface Cut {
  name: string;
  ranges: Range[];
  /** How many elements the name stands for. */
  count: number;
  /** The first words in it, by which a developer can find it. */
  start: string;
  /** The refs of the elements that would go. */
  refs?: string[];
}

function pagesOf(call: Call, { syntax: { parts, page } }: Evidence): PageText[] {
  return segmentsOf(call, parts).flatMap(({ part, text }) =>
    part === 'snapshot' && page ? new PageText(text, page) : [],
  );
}

function withPages(call: Call, { syntax }: Evidence, edit: (page: PageText) => string[]): Call {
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
function largestCuts(
  evidence: Evidence,
  newSearch: () => (page: PageText) => Cut[],
  describe: (cut: Cut, example: string, isUsed: boolean) => Pick<Change, 'subject' | 'advice'>,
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
    kind: 'repeated-subtree',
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

function longLists(page: PageText): Cut[] {
  return [-1, ...page.tree.nodes.keys()].flatMap((parent) =>
    page.byRole(page.children(parent)).flatMap((items) => {
      const [first] = items;
      if (first === undefined || items.length <= KEPT_ITEMS) return [];
      const name = `${page.roleName(first)} in ${page.placeOf(first)}`;
      const later = items.slice(KEPT_ITEMS);
      return {
        name,
        count: items.length,
        start: page.firstWords(first),
        ranges: later.map((item) => page.range(item)),
        refs: later.flatMap((item) =>
          page.tree.nodes.slice(item, page.tree.ends[item]).flatMap(({ ref }) => ref ?? []),
        ),
      };
    }),
  );
}

export const repeatedItems: Finder = (evidence) =>
  largestCuts(
    evidence,
    () => longLists,
    ({ name, count }, example, isUsed) => ({
      subject: `${whole(count)} × ${name}${example}`,
      advice: `Show the first ${KEPT_ITEMS}, with paging or a search for the rest${isUsed ? '. A task here uses a later one, so it would need another call, which this saving leaves out' : ', if a task seldom needs more'}.`,
    }),
  );

function copiesSearch(): (page: PageText) => Cut[] {
  const seen = new Set<string>();
  return (page) => {
    const { nodes, ends } = page.tree;
    // Refs and indentation differ between copies, so a subtree is known by its nodes.
    const lines = nodes.map(({ role, name, text }) => `${role} ${name} ${text}`);
    const cuts: Cut[] = [];
    for (let at = 0; at < nodes.length; ) {
      const end = ends[at] as number;
      const key =
        end - at >= FEWEST_COPIED_NODES && nodes[at]?.role !== 'generic' ? lines.slice(at, end).join('\n') : '';
      if (seen.has(key))
        cuts.push({
          name: `${page.label(at)} in ${page.placeOf(at)}`,
          start: page.firstWords(at),
          count: end - at,
          ranges: [page.range(at + 1, end)],
        });
      at = seen.has(key) ? end : at + 1;
      if (key) seen.add(key);
    }
    return cuts;
  };
}

export const repeatedCopies: Finder = (evidence) =>
  largestCuts(evidence, copiesSearch, ({ name }, example) => ({
    subject: `The ${name}${example}, shown again unchanged`,
    advice: 'Within a page, show it only once. Between snapshots, ask the tool for what changed, or for one element.',
  }));

function withoutWrappers(page: PageText): string[] {
  const { lines, tree } = page;
  const outdents = new Map<number, number>();
  const wrappers = [...tree.nodes.keys()].filter((index) => page.isWrapper(index));
  for (const index of wrappers) {
    const [from, to] = page.range(index);
    const step = tree.at(index + 1).depth - tree.at(index).depth;
    for (let line = from + 1; line < to && Number.isFinite(step); line++)
      outdents.set(line, getOrAdd(outdents, line, () => 0) + step);
  }
  const own = new Set(wrappers.map((index) => page.range(index)[0]));
  return lines.flatMap((line, index) =>
    own.has(index) ? [] : line.slice(Math.min(outdents.get(index) ?? 0, Math.max(0, line.search(/\S/)))),
  );
}

export const bareWrappers: Finder = (evidence) => {
  const pages = callsIn(evidence).flatMap((call) => pagesOf(call, evidence));
  const most = pages.reduce(
    (top, page) => Math.max(top, page.tree.nodes.filter((_, index) => page.isWrapper(index)).length),
    0,
  );
  const change: Change = {
    kind: 'bare-wrappers',
    subject: `Wrappers with no role, name or text (up to ${whole(most)} in a snapshot)`,
    advice: 'Remove each div that only holds others, or give it role="none".',
    lossless: false,
    apply: inCalls((call) => withPages(call, evidence, withoutWrappers)),
  };
  return most >= FEWEST_REPEATS ? [change] : [];
};

/** Marks that the tool puts on many elements, for a style that the page gives them. */
export const repeatedMarkers: Finder = (evidence) => {
  const found = callsIn(evidence)
    .flatMap((call) => pagesOf(call, evidence))
    .flatMap(({ lines }) => lines.flatMap((line) => line.match(MARKER) ?? []));
  const markers = new Tally();
  for (const marker of found) markers.add(marker, 1);
  return markers.names.slice(0, 1).map((marker) => ({
    kind: 'repeated-marker',
    subject: `${excerpt(marker, 40)}, ${counted(found.filter((each) => each === marker).length, 'time')}`,
    advice:
      'The tool adds this for a style or an attribute of the page. Remove that where the role already says as much.',
    lossless: false,
    apply: inCalls((call) => withPages(call, evidence, ({ lines }) => lines.map((line) => line.replace(marker, '')))),
  }));
};
