/** Rule 13: costs are compared only between trials that met the same page. */
import { whole } from '../../base/numbers.js';
import { type PageSketch, sharedWords } from '../../recording/page-sketch.js';
import type { Cell } from '../cell.js';

/** Pages are very different when one has far less text than the other, or when few of their words are the same. */
const LEAST_SHARE = { ofText: 0.6, ofWords: 1 / 3 };
/** A message or a tip can make a small page look very different. */
const IGNORED_CHARACTERS = 120;

interface Visit {
  who: string;
  page: PageSketch;
}

function areVeryDifferent(small: PageSketch, large: PageSketch): boolean {
  const isShorter =
    small.characters < large.characters * LEAST_SHARE.ofText &&
    large.characters - small.characters > IGNORED_CHARACTERS;
  return isShorter || (large.characters > IGNORED_CHARACTERS && sharedWords(small, large) < LEAST_SHARE.ofWords);
}

/** The first step at which any two of these cells' trials met very different pages. The cells are of one scenario. */
export function pageDifference(cells: Cell[]): string | undefined {
  const byStep = new Map<number, Visit[]>();
  for (const { driver, rounds } of cells.filter(({ ranked }) => ranked)) {
    for (const { round, pages = [] } of rounds.map(({ trial }) => trial)) {
      const who = rounds.length > 1 ? `${driver.label} in round ${round + 1}` : driver.label;
      for (const page of pages) byStep.set(page.step, [...(byStep.get(page.step) ?? []), { who, page }]);
    }
  }
  for (const [step, visits] of [...byStep].sort(([a], [b]) => a - b)) {
    const [smallest, ...others] = visits.toSorted((a, b) => a.page.characters - b.page.characters) as [
      Visit,
      ...Visit[],
    ];
    const other = others.findLast(({ page }) => areVeryDifferent(smallest.page, page));
    if (!other) continue;
    const few = smallest.page.characters;
    const many = other.page.characters;
    const how =
      few < many * LEAST_SHARE.ofText
        ? `${smallest.who} met a page with ${whole(few)} characters of text, and ${other.who} one with ${whole(many)}`
        : `${smallest.who} and ${other.who} met pages that share few words`;
    return `at step ${step + 1}, ${how}`;
  }
  return undefined;
}
