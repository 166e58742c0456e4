/** Judges each task by what the agent read and what the server received, and never by what the tool says it did. */

import type { CrowdTask } from '../../../recording/crowd.js';
import type { ReplySyntax } from '../../../recording/reply/syntax.js';
import { cookieOf, cookiesSent, showsAnyPageOf, showsPage } from '../../sites/crowd.js';
import type { SiteRequest } from '../../sites/server.js';
import { viewIn } from '../scripted/needs.js';
import type { PendingTask } from './member.js';

export function judgeTask(
  task: PendingTask,
  agents: string[],
  log: SiteRequest[],
  syntax: ReplySyntax,
): Omit<CrowdTask, 'staggered'> {
  const { agent, page, look } = task;
  const others = agents.filter((other) => other !== agent);
  const nodes = (look && viewIn(look, syntax)?.tree.nodes) ?? [];
  const wrong = others.some((other) => showsAnyPageOf(nodes, other));
  const right = !wrong && showsPage(nodes, agent, page);
  const cookies = cookiesSent(log, agent, page).flat();
  const leaked = others.some((other) => cookies.includes(cookieOf(other)));
  let [error] = task.errors;
  // Without these, a tool that shows nothing, or keeps no cookie, would be called safe.
  if (!right && !wrong) error ??= "the look showed neither the page asked for nor another agent's.";
  if (right && !leaked && !cookies.includes(cookieOf(agent))) error ??= "the server did not get the agent's cookie.";
  const whose = wrong ? 'other' : right ? 'own' : 'none';
  return { calls: task.calls.length, waitedMs: task.waitedMs, page: whose, leakedCookie: leaked, error };
}
