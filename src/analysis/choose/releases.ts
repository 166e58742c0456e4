/** When the drivers are versions of one tool, nobody has to choose. The question is what changed from each to the next. */
import compare from 'semver/functions/compare.js';
import valid from 'semver/functions/valid.js';
import { groupBy, sum } from '../../base/lists.js';
import { NO_PRICE, rounded } from '../../base/numbers.js';
import { INSTRUCTIONS } from '../../recording/call.js';
import { byDriver } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { STRUCTURED, TEXT, UPFRONT } from '../count/measures.js';
import { sourceOf } from '../explain/change.js';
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
  /** The tools or commands whose definitions or calls changed. */
  subjects: string[];
  /** Over all the tasks. */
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

function structuredIn({ costs }: Cell): number {
  return sum(costs.map(({ parts }) => parts.structured));
}

function causesOf(before: Cell[], after: Cell[]): ReleaseCause[] {
  const changes = after.flatMap((cell) => {
    const earlier = sharedWith(before, [cell])[0] as Cell;
    const counts = { before: earlier.counts(), after: cell.counts() };
    // A reply counts in its larger form, so its structured form is a cause only by what it has beyond the text.
    const inText = [UPFRONT, TEXT].flatMap((measure) => changesIn(measure, counts, cell));
    const tokens = structuredIn(cell) - structuredIn(earlier);
    const [first] = changesIn(STRUCTURED, counts, cell);
    return [...inText, ...(first ? [{ ...first, tokens }] : [])].map((change) => {
      const call = cell.conversation.calls.findLast(({ step }) => step === change.step - 1);
      return { ...change, subject: call ? sourceOf(call) : change.subject };
    });
  });
  const has = (cells: Cell[], name: string): boolean =>
    cells.some(({ conversation }) => conversation.upfront.tools?.some((tool) => tool.name === name));
  const fateOf = (name: string): ReleaseCause['fate'] =>
    has(before, name) === has(after, name) ? undefined : has(after, name) ? 'added' : 'removed';
  // Definitions that gained the same text are one cause.
  const groups = groupBy(changes, ({ part, subject, identity }) =>
    part !== 'upfront' ? part : subject === INSTRUCTIONS ? subject : (fateOf(subject) ?? identity),
  );
  const causes = [...groups.values()].map((group): ReleaseCause => {
    const sorted = group.toSorted((a, b) => Math.abs(b.tokens) - Math.abs(a.tokens));
    const { part, subject, diff } = sorted[0] as (typeof group)[number];
    return {
      part,
      subjects: [...new Set(sorted.map((each) => each.subject))],
      tokens: sum(group.map(({ tokens }) => tokens)),
      fate: part === 'upfront' ? fateOf(subject) : undefined,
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
