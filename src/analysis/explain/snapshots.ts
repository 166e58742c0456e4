/** What would make a page's snapshots smaller. */
import { getOrAdd, groupBy, largest } from '../../base/lists.js';
import { counted, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Change, callsIn, type Finder, inCalls, Tally } from './change.js';
import { type Cut, largestCuts, pagesOf, withPages } from './cuts.js';
import { FEWEST_REPEATS, type PageText } from './page-text.js';
import { statedByPage, statedByTool } from './stated-twice.js';

const KEPT_ITEMS = 10;
const FEWEST_COPIED_NODES = 5;
const MARKER = / \[(?!ref=)[a-z]+=[a-z-]+\]/g;
const CONTROLS = ['button', 'link'];

function longLists(page: PageText): Cut[] {
  return [-1, ...page.tree.nodes.keys()].flatMap((parent) =>
    page.listsIn(parent).flatMap((items) => {
      const [first] = items;
      if (first === undefined || items.length <= KEPT_ITEMS) return [];
      const later = items.slice(KEPT_ITEMS);
      return {
        name: `${page.roleName(first)} in ${page.placeOf(first)}`,
        count: items.length,
        start: page.firstWords(first),
        selector: page.selector(first),
        ranges: later.map((item) => page.range(item)),
        refs: later.flatMap((item) => page.refsIn(item)),
      };
    }),
  );
}

const repeatedItems: Finder = (evidence) =>
  largestCuts(
    evidence,
    () => longLists,
    ({ name, count, selector }, example, isUsed) => ({
      kind: 'repeated-subtree',
      subject: `${whole(count)} × ${name}${example}`,
      advice: `Show the first ${KEPT_ITEMS}, with paging or a search for the rest${isUsed ? '. A task here uses a later one, so it would need another call, which this saving leaves out' : ', if a task seldom needs more'}.`,
      selector,
    }),
  );

function sameControls(page: PageText): Cut[] {
  const { nodes } = page.tree;
  const named = [...nodes.keys()].filter((at) => CONTROLS.includes(page.tree.at(at).role) && page.tree.at(at).name);
  return [...groupBy(named, (at) => page.selector(at))].flatMap(([selector, [first = 0, ...later]]) => {
    if (later.length < KEPT_ITEMS) return [];
    const ranges = later.map((at) => page.range(at));
    const refs = later.flatMap((at) => page.refsIn(at));
    return { name: page.label(first), count: later.length + 1, start: '', selector, ranges, refs };
  });
}

const repeatedControls: Finder = (evidence) =>
  largestCuts(
    evidence,
    () => sameControls,
    ({ name, count, selector }, _example, isUsed) => ({
      kind: 'repeated-control',
      subject: `${whole(count)} × ${name}`,
      advice: `Show it only on the item that has the focus or the pointer.${isUsed ? ' A task here uses one, so it would need another call, which this saving leaves out.' : ''}`,
      selector,
    }),
  );

/** `seen` has the subtrees that count as shown already. */
function copiesIn(page: PageText, seen = new Set<string>()): Cut[] {
  const { nodes, ends } = page.tree;
  // Refs and indentation differ between copies, so a subtree is known by its nodes.
  const lines = nodes.map(({ role, name, text }) => `${role} ${name} ${text}`);
  const cuts: Cut[] = [];
  for (let at = 0; at < nodes.length; ) {
    const end = ends[at] as number;
    const key = end - at >= FEWEST_COPIED_NODES && nodes[at]?.role !== 'generic' ? lines.slice(at, end).join('\n') : '';
    if (seen.has(key))
      cuts.push({
        name: `${page.label(at)} in ${page.placeOf(at)}`,
        start: page.firstWords(at),
        selector: page.selector(at),
        count: end - at,
        ranges: [page.range(at + 1, end)],
      });
    at = seen.has(key) ? end : at + 1;
    if (key) seen.add(key);
  }
  return cuts;
}

const copiesInPage: Finder = (evidence) =>
  largestCuts(
    evidence,
    () => (page) => copiesIn(page),
    ({ name, selector }, example) => ({
      kind: 'repeated-subtree',
      subject: `The ${name}${example}, which the page has more than once`,
      advice: 'Show it only once.',
      selector,
    }),
  );

const copiesInTask: Finder = (evidence) =>
  largestCuts(
    evidence,
    () => {
      const seen = new Set<string>();
      return (page) => copiesIn(page, seen);
    },
    ({ name }, example) => ({
      kind: 'repeated-subtree',
      subject: `The ${name}${example}, shown again unchanged`,
      advice: 'After the first snapshot, send only what changed, or the one element that was asked for.',
    }),
  );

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

const bareWrappers: Finder = (evidence) => {
  const pages = callsIn(evidence).flatMap((call) => pagesOf(call, evidence));
  const found = pages.map((page) => ({ page, all: [...page.tree.nodes.keys()].filter((at) => page.isWrapper(at)) }));
  const { page: fullest, all = [] } = largest(found, (each) => each.all.length) ?? {};
  const most = all.length;
  if (most < FEWEST_REPEATS) return [];
  const change: Change = {
    kind: 'bare-wrappers',
    subject: `Wrappers with no role, name or text (up to ${whole(most)} in a snapshot)`,
    advice: 'Remove each div that only holds others, or give it role="none".',
    selector: fullest?.selector(all[most >> 1] ?? 0),
    lossless: false,
    apply: inCalls((call) => withPages(call, evidence, withoutWrappers)),
  };
  return [change];
};

/** Marks that the tool puts on many elements, for a style that the page gives them. */
const repeatedMarkers: Finder = (evidence) => {
  const found = callsIn(evidence)
    .flatMap((call) => pagesOf(call, evidence))
    .flatMap(({ lines }) => lines.flatMap((line) => line.match(MARKER) ?? []));
  const markers = new Tally();
  for (const marker of found) markers.add(marker, 1);
  return markers.names.slice(0, 1).map((marker) => ({
    kind: 'repeated-marker',
    subject: `${excerpt(marker, 40)}, ${counted(found.filter((each) => each === marker).length, 'time')}`,
    advice:
      'The tool adds this for a style or an attribute of the page. Leave it out where the role already says as much.',
    lossless: false,
    apply: inCalls((call) => withPages(call, evidence, ({ lines }) => lines.map((line) => line.replace(marker, '')))),
  }));
};

export const OF_SNAPSHOTS = [
  copiesInPage,
  copiesInTask,
  statedByPage,
  statedByTool,
  repeatedControls,
  repeatedItems,
  bareWrappers,
  repeatedMarkers,
];
