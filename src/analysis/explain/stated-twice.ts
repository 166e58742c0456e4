/** Words that a snapshot has twice in one place. */
import { groupBy } from '../../base/lists.js';
import { whole } from '../../base/numbers.js';
import type { Finder } from './change.js';
import { type Cut, largestCuts } from './cuts.js';
import type { PageText } from './page-text.js';

const SHORTEST = 12;
/** Among more siblings than this, only neighbours are about the same thing. */
const MOST_SIBLINGS = 6;
/** Two equal cells or items are data. */
const OF_DATA = /cell|item|row|option/;

function wordsOf({ tree }: PageText, at: number): string {
  const { name = '', text = '' } = tree.nodes[at] ?? {};
  return (name || text).length >= SHORTEST ? name || text : '';
}

function isPlain(page: PageText, at: number): boolean {
  return page.tree.ends[at] === at + 1 && page.isStatic(at);
}

function cutsOf(page: PageText, repeats: number[]): Cut[] {
  return [...groupBy([...new Set(repeats)], (at) => page.roleName(at))].map(([name, all]) => ({
    name,
    count: all.length,
    start: wordsOf(page, all[0] as number),
    selector: page.selector(all[0] as number),
    ranges: all.map((at) => page.range(at)),
  }));
}

function amongSiblings(page: PageText): Cut[] {
  const roleOf = (at: number): string => page.tree.at(at).role;
  const repeats = [-1, ...page.tree.nodes.keys()].flatMap((parent) => {
    const children = page.children(parent);
    return children.flatMap((second, index) => {
      const words = wordsOf(page, second);
      const earlier = children.slice(children.length > MOST_SIBLINGS ? Math.max(0, index - 1) : 0, index);
      const first = words ? earlier.find((each) => wordsOf(page, each) === words) : undefined;
      if (first === undefined || (roleOf(first) === roleOf(second) && OF_DATA.test(roleOf(first)))) return [];
      return [second, first].find((at) => isPlain(page, at)) ?? [];
    });
  });
  return cutsOf(page, repeats);
}

function insideNames(page: PageText): Cut[] {
  const repeats = [...page.tree.nodes.keys()].flatMap((parent) => {
    const words = wordsOf(page, parent);
    return words ? page.children(parent).filter((at) => isPlain(page, at) && wordsOf(page, at) === words) : [];
  });
  return cutsOf(page, repeats);
}

export const statedByPage: Finder = (evidence) =>
  largestCuts(
    evidence,
    () => amongSiblings,
    ({ name, count, selector }, example) => ({
      kind: 'stated-twice',
      subject: `Text that the page states twice in one place, in ${whole(count)} × ${name}${example}`,
      advice: 'Keep one of the two, or give the other aria-hidden="true".',
      selector,
    }),
  );

export const statedByTool: Finder = (evidence) =>
  largestCuts(
    evidence,
    () => insideNames,
    ({ name, count }, example) => ({
      kind: 'stated-twice',
      subject: `Text that is listed twice, as an element's name and again inside it, in ${whole(count)} × ${name}${example}`,
      advice: 'Leave out a child that only repeats the name of its parent.',
    }),
  );
