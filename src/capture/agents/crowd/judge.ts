/** Judges each task by what the agent read and what the server received, and never by what the tool says it did. */

import type { Figures, Outcomes } from '../../../analysis/contention.js';
import { callCost, replyTokens } from '../../../analysis/tokens/trial.js';
import { sum } from '../../../base/lists.js';
import type { ReplySyntax } from '../../../recording/reply/syntax.js';
import { cookieOf, cookiesSent, showsAnyPageOf, showsPage } from '../../sites/crowd.js';
import type { SiteRequest } from '../../sites/server.js';
import { viewIn } from '../scripted/needs.js';
import type { Observed } from './agent.js';
import { LOCK_VERB, type Task } from './contender.js';

interface Verdict {
  task: Task;
  right: boolean;
  wrong: boolean;
  leaked: boolean;
  error?: string;
}

function judge(task: Task, agents: string[], log: SiteRequest[], syntax: ReplySyntax): Verdict {
  const { agent, page, look } = task;
  const others = agents.filter((other) => other !== agent);
  const nodes = (look && viewIn(look, syntax)?.nodes) ?? [];
  const wrong = others.some((other) => showsAnyPageOf(nodes, other));
  const right = !wrong && showsPage(nodes, agent, page);
  const cookies = cookiesSent(log, agent, page).flat();
  const leaked = others.some((other) => cookies.includes(cookieOf(other)));
  let [error] = task.errors;
  // Without these, a tool that shows nothing, or keeps no cookie, would pass for safe.
  if (!right && !wrong) error ??= "the look showed neither the page asked for nor another agent's.";
  if (right && !leaked && !cookies.includes(cookieOf(agent))) error ??= "the server did not get the agent's cookie.";
  return { task, right, wrong, leaked, error };
}

function outcomesOf(verdicts: Verdict[]): Outcomes {
  const count = (holds: (verdict: Verdict) => unknown): number => verdicts.filter(holds).length;
  return {
    tasks: verdicts.length,
    rightPages: count(({ right }) => right),
    wrongPages: count(({ wrong }) => wrong),
    silentWrongPages: count(({ wrong, error }) => wrong && !error),
    errors: count(({ error }) => error),
    firstError: verdicts.find(({ error }) => error)?.error,
    leakedCookies: count(({ leaked }) => leaked),
  };
}

function tokensOf(verdicts: Verdict[], syntax: ReplySyntax): number {
  const costs = verdicts.flatMap(({ task }) => task.calls).map((call) => callCost(call, syntax));
  return sum(costs.map((cost) => cost.request + replyTokens(cost)));
}

export function figuresOf({ tasks, staggered, log, elapsedMs, memoryMiB }: Observed, syntax: ReplySyntax): Figures {
  const agents = staggered.map(({ agent }) => agent);
  const verdicts = tasks.map((task) => judge(task, agents, log, syntax));
  const outcomes = outcomesOf(verdicts);
  const missed = verdicts.filter(({ right }) => !right);
  const lockCalls = tasks.flatMap(({ calls }) => calls).filter(({ verb }) => verb === LOCK_VERB);
  const perTask = (times: number[]): number => Math.round(sum(times) / tasks.length);
  return {
    ...outcomes,
    staggered: outcomesOf(staggered.map((task) => judge(task, agents, log, syntax))),
    tokens: { total: tokensOf(verdicts, syntax), wasted: tokensOf(missed, syntax) },
    waitingMs: { total: perTask(tasks.map(({ waitedMs }) => waitedMs)), lock: perTask(lockCalls.map(({ ms }) => ms)) },
    rightPagesPerSecond: Math.round((outcomes.rightPages / elapsedMs) * 100_000) / 100,
    memoryMiB,
  };
}
