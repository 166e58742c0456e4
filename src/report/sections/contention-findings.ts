/** What a contention run shows, in sentences that are all derived from its figures. */

import {
  type Contention,
  isMeasured,
  isSafe,
  keepsPagesApart,
  type MeasuredSetup,
  type SetupResult,
} from '../../analysis/count/contention.js';
import { largest } from '../../base/lists.js';
import { counted, listed, whole } from '../../base/numbers.js';
import type { Inline } from '../document.js';

export function mostAgents({ results }: Contention): number {
  return Math.max(...results.map(({ agents }) => agents));
}

function tokensPerTask({ tokens, tasks }: MeasuredSetup): number {
  return tokens.total / tasks;
}

export function throughput({ rightPagesPerSecond }: MeasuredSetup): string {
  return rightPagesPerSecond.toFixed(2);
}

/** The results at the most agents, of the set-ups of which something held with every number of agents. */
function always(run: Contention, holds: (result: SetupResult) => boolean): MeasuredSetup[] {
  return run.results
    .filter(isMeasured)
    .filter(({ agents }) => agents === mostAgents(run))
    .filter(({ label }) => run.results.filter((result) => result.label === label).every(holds));
}

function cheapestSafe(run: Contention): Inline[] {
  const safe = always(run, isSafe);
  const crowd = `With ${counted(mostAgents(run), 'agent')}`;
  const byMemory = safe.every(({ memoryMiB }) => memoryMiB !== undefined);
  const cheapest = largest(safe, (result) => -(byMemory ? (result.memoryMiB ?? 0) : tokensPerTask(result)));
  if (!cheapest) return [`${crowd}, none of the set-ups measured is safe.`];
  const describe = (result: MeasuredSetup): string =>
    listed([
      ...(result.memoryMiB === undefined ? [] : [`${whole(result.memoryMiB)} MiB`]),
      `${whole(tokensPerTask(result))} tokens a task`,
      `${throughput(result)} right pages a second`,
    ]);
  const rank =
    safe.length === 1 ? 'only safe set-up measured' : `cheapest safe set-up, by ${byMemory ? 'memory' : 'tokens'},`;
  return [
    [`${crowd}, the ${rank} is `, { strong: cheapest.label }, `: ${describe(cheapest)}.`],
    ...safe
      .filter((result) => result !== cheapest)
      .map((result) => `${result.label} is safe too: ${describe(result)}.`),
  ];
}

function harmOf(result: MeasuredSetup): string | undefined {
  const { label, tasks, wrongPages, errors, leakedCookies, staggered } = result;
  const harms = [
    wrongPages > 0 && `${whole(wrongPages)} read another agent's page`,
    errors > 0 && `${whole(errors)} met an error`,
    leakedCookies > 0 && `${whole(leakedCookies)} sent another agent's cookie`,
  ].filter((harm) => harm !== false);
  const silent = `When no navigations overlap, ${staggered.silentWrongPages} of ${staggered.tasks} agents read another's page with no error.`;
  if (harms.length === 0) return undefined;
  const subject = keepsPagesApart(result) ? `${label} keeps pages apart, but not cookies` : label;
  return `${subject}: of ${counted(tasks, 'task')}, ${listed(harms)}.${staggered.silentWrongPages > 0 ? ` ${silent}` : ''}`;
}

export function contentionFindings(run: Contention): Inline[] {
  const agents = mostAgents(run);
  const largest = run.results.filter((result) => result.agents === agents).filter(isMeasured);
  const safe = always(run, isSafe);
  const harms = largest
    .filter((result) => !safe.includes(result))
    .map(
      (result) =>
        harmOf(result) ??
        `${result.label} is not safe: it went wrong ${isSafe(result) ? 'with fewer agents' : 'in the staggered round'}.`,
    );
  const ranking = largest.length > 0 ? cheapestSafe(run) : [];
  return [
    ...(run.partial ? ['Partial: the run was stopped, and these are the set-ups that had finished.'] : []),
    ...(agents > 1 ? ranking : ['One agent has nobody to contend with, so this run calls no set-up safe.']),
    ...harms,
    ...run.results.flatMap((result) =>
      isMeasured(result)
        ? []
        : `${result.label}, ${counted(result.agents, 'agent')}: ${result.status === 'failed' ? 'failed: ' : ''}${result.reason}`,
    ),
  ];
}
