/** When the drivers are versions of one tool, nobody has to choose. The question is what changed from each to the next. */
import compare from 'semver/functions/compare.js';
import valid from 'semver/functions/valid.js';
import { groupBy, sum } from '../../base/lists.js';
import { NO_PRICE, rounded } from '../../base/numbers.js';
import { byDriver } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { TASK, UPFRONT } from '../count/measures.js';
import { changesIn } from '../gate/changes.js';
import type { Terms } from '../price/terms.js';
import { sharedWith } from './field.js';
import { spendOf } from './spend.js';
import { tokensOf } from './totals.js';

interface Pair {
  before: number;
  after: number;
}

export interface ReleaseCause {
  /** `upfront`, `request`, or a part of a reply. */
  part: string;
  /** The tool whose definition changed, or the steps whose text did. */
  subjects: string[];
  /** Over all the tasks. The causes add up to the whole change. */
  tokens: number;
  /** It is set when only one of the two releases has the definition. */
  fate?: 'added' | 'removed';
  /** The start of the largest difference. */
  diff: string[];
}

export interface ReleaseStep {
  from: string;
  to: string;
  /** The tasks that both passed. Every figure is for one run of each. */
  scenarios: string[];
  broken: string[];
  repaired: string[];
  tokens: Pair;
  /** What the tool adds, on each of the run's hosts. */
  hosts: (Pair & { host: string; model: string })[];
  /** Largest first. */
  causes: ReleaseCause[];
}

export interface Releases {
  tool: string;
  /** Oldest first, or as they were given where versions have no order. */
  labels: string[];
  steps: ReleaseStep[];
}

function causesOf(before: Cell[], after: Cell[]): ReleaseCause[] {
  const changes = after.flatMap((cell) => {
    const counts = { before: (sharedWith(before, [cell])[0] as Cell).counts(), after: cell.counts() };
    return [UPFRONT, TASK].flatMap((measure) => changesIn(measure, counts, cell));
  });
  const has = (cells: Cell[], name: string): boolean =>
    cells.some(({ conversation }) => conversation.upfront.tools?.some((tool) => tool.name === name));
  const groups = groupBy(changes, ({ part, subject }) => (part === 'upfront' ? `${part} ${subject}` : part));
  const causes = [...groups.values()].map((group): ReleaseCause => {
    const sorted = group.toSorted((a, b) => Math.abs(b.tokens) - Math.abs(a.tokens));
    const { part, subject, diff } = sorted[0] as (typeof group)[number];
    const isSame = part !== 'upfront' || has(before, subject) === has(after, subject);
    return {
      part,
      subjects: [...new Set(sorted.map((each) => each.subject))],
      tokens: sum(group.map(({ tokens }) => tokens)),
      fate: isSame ? undefined : has(after, subject) ? 'added' : 'removed',
      diff,
    };
  });
  return causes.filter(({ tokens }) => tokens !== 0).sort((a, b) => Math.abs(b.tokens) - Math.abs(a.tokens));
}

function versionOf(cells: Cell[]): string | undefined {
  return cells.find(({ version }) => version !== 'unknown')?.version;
}

function stepOf(older: Cell[], newer: Cell[], allTerms: Terms[]): ReleaseStep {
  const passed = (cells: Cell[]): Cell[] => cells.filter(({ ranked }) => ranked);
  const after = sharedWith(passed(newer), passed(older)).filter(({ pageDifference }) => !pageDifference);
  const before = sharedWith(older, after);
  const names = (cells: Cell[]): string[] => cells.map(({ scenario }) => scenario.name);
  const lostIn = (cells: Cell[], others: Cell[]): string[] =>
    names(sharedWith(cells, passed(others)).filter(({ status }) => status === 'failed' || status === 'unsupported'));
  const usdOf = (cells: Cell[], terms: Terms): number =>
    rounded(spendOf(cells, { terms, weightOf: () => 1 })?.addedUsd ?? NO_PRICE);
  return {
    from: versionOf(older) ?? '',
    to: versionOf(newer) ?? '',
    scenarios: names(after),
    broken: lostIn(newer, older),
    repaired: lostIn(older, newer),
    tokens: { before: tokensOf(before).total, after: tokensOf(after).total },
    hosts: allTerms.map((terms) => ({
      host: terms.host.id,
      model: terms.model.id,
      before: usdOf(before, terms),
      after: usdOf(after, terms),
    })),
    causes: causesOf(before, after),
  };
}

/** Undefined unless all the drivers have one name, and each a version of its own. */
export function releasesOf(cells: Cell[], terms: Terms[]): Releases | undefined {
  const all = [...byDriver(cells)].map(([label, own]) => ({ label, own, version: versionOf(own) ?? '' }));
  const [tool, another] = new Set(cells.map(({ driver }) => driver.name));
  const versions = new Set(all.map(({ version }) => version).filter(Boolean));
  if (!tool || another || all.length < 2 || versions.size < all.length) return undefined;
  if (all.every(({ version }) => valid(version))) all.sort((a, b) => compare(a.version, b.version));
  const steps = all.slice(1).map(({ own }, index) => stepOf(all[index]?.own ?? [], own, terms));
  return { tool, labels: all.map(({ label }) => label), steps };
}
