/** What a contention run shows, in sentences that are all derived from its figures. */

import type { CrowdChoice } from '../../analysis/choose/crowd.js';
import type { MeasuredSetup } from '../../analysis/count/contention.js';
import { counted, listed, whole } from '../../base/numbers.js';
import { isMeasured } from '../../recording/crowd.js';
import type { Inline } from '../document.js';

function tokensPerTask({ tokens, tasks }: MeasuredSetup): number {
  return tokens.total / tasks;
}

export function throughput({ rightPagesPerSecond }: MeasuredSetup): string {
  return rightPagesPerSecond.toFixed(2);
}

function cheapestSafe({ alwaysSafe: safe, mostAgents, cheapest, cheapestBy }: CrowdChoice): Inline[] {
  const crowd = `With ${counted(mostAgents, 'agent')}`;
  if (!cheapest) return [`${crowd}, none of the set-ups measured is safe.`];
  const describe = (result: MeasuredSetup): string =>
    listed([
      ...(result.memoryMiB === undefined ? [] : [`${whole(result.memoryMiB)} MiB`]),
      `${whole(tokensPerTask(result))} tokens a task`,
      `${throughput(result)} right pages a second`,
    ]);
  const rank = safe.length === 1 ? 'only safe set-up measured' : `cheapest safe set-up, by ${cheapestBy},`;
  return [
    [`${crowd}, the ${rank} is `, { strong: cheapest.label }, `: ${describe(cheapest)}.`],
    ...safe
      .filter((result) => result !== cheapest)
      .map((result) => `${result.label} is safe too: ${describe(result)}.`),
  ];
}

function harmOf(result: MeasuredSetup, { apart }: CrowdChoice): string | undefined {
  const { label, tasks, wrongPages, errors, leakedCookies, staggered } = result;
  const harms = [
    wrongPages > 0 && `${whole(wrongPages)} read another agent's page`,
    errors > 0 && `${whole(errors)} met an error`,
    leakedCookies > 0 && `${whole(leakedCookies)} sent another agent's cookie`,
  ].filter((harm) => harm !== false);
  const silent = `When no navigations overlap, ${staggered.silentWrongPages} of ${staggered.tasks} agents read another's page with no error.`;
  if (harms.length === 0) return undefined;
  const subject = apart.includes(result) ? `${label} keeps pages apart, but not cookies` : label;
  return `${subject}: of ${counted(tasks, 'task')}, ${listed(harms)}.${staggered.silentWrongPages > 0 ? ` ${silent}` : ''}`;
}

export function contentionFindings(choice: CrowdChoice): Inline[] {
  const { figures: run, mostAgents: agents, alwaysSafe, safe } = choice;
  const largest = run.results.filter((result) => result.agents === agents).filter(isMeasured);
  const harms = largest
    .filter((result) => !alwaysSafe.includes(result))
    .map(
      (result) =>
        harmOf(result, choice) ??
        `${result.label} is not safe: it went wrong ${safe.includes(result) ? 'with fewer agents' : 'in the staggered round'}.`,
    );
  const ranking = largest.length > 0 ? cheapestSafe(choice) : [];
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
