/** The tools' snapshots of the same page. Two met the same page if the same step of a task was the last to change it. */
import { groupBy, largest, sum } from '../../base/lists.js';
import type { SnapshotSizes } from '../../recording/agent-run.js';
import { byScenario } from '../../recording/groups.js';
import type { Cell } from '../cell.js';

export interface SamePage {
  scenario: string;
  /** The step that led to the page. */
  step: string;
  tools: ({ label: string } & Omit<SnapshotSizes, 'count'>)[];
}

export interface SamePages {
  /** The largest first. */
  pages: SamePage[];
  /** By tool: its mean tokens, over the pages that every tool with a snapshot has read. */
  meanTokens: Map<string, number>;
}

function pagesIn(task: Cell[]): SamePage[] {
  const read = task.flatMap((cell) => cell.pagesRead.map((page) => ({ cell, ...page })));
  return [...groupBy(read, ({ afterStep }) => String(afterStep))].map(([afterStep, own]) => {
    const { name, steps } = (task[0] as Cell).scenario;
    // An earlier look may have met a page that was still loading.
    const fullest = [...groupBy(own, ({ cell }) => cell.driver.label).values()].flatMap(
      (looks) => largest(looks, ({ nodes }) => nodes) ?? [],
    );
    const tools = fullest.map(({ cell, bytes, nodes, tokens }) => ({ label: cell.driver.label, bytes, nodes, tokens }));
    return { scenario: name, step: steps[Number(afterStep)] ?? '', tools };
  });
}

export function samePagesOf(cells: Cell[]): SamePages {
  const comparable = cells.filter(({ ranked, pageDifference }) => ranked && !pageDifference);
  const all = [...byScenario(comparable).values()].flatMap(pagesIn);
  const labels = new Set(all.flatMap(({ tools }) => tools.map(({ label }) => label)));
  const shared = all.filter(({ tools }) => tools.length >= Math.min(2, labels.size));
  const distinct = [...groupBy(shared, ({ step, tools }) => JSON.stringify([step, tools])).values()];
  const sizeOf = ({ tools }: SamePage): number => sum(tools.map(({ tokens }) => tokens)) / tools.length;
  const pages = distinct.map(([first]) => first as SamePage).sort((a, b) => sizeOf(b) - sizeOf(a));
  const ofAll = pages.filter(({ tools }) => tools.length === labels.size);
  const byTool = groupBy(
    ofAll.flatMap(({ tools }) => tools),
    ({ label }) => label,
  );
  const means = [...byTool].map(([label, own]) => [label, sum(own.map(({ tokens }) => tokens)) / own.length] as const);
  return { pages, meanTokens: new Map(means) };
}
