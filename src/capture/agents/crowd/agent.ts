/** Runs one set-up with some agents. Like a replay, it talks to the world and counts nothing. */

import { setMaxListeners } from 'node:events';
import { messageOf } from '../../../base/errors.js';
import { mapStrings } from '../../../base/json.js';
import type { Setup } from '../../../spec/driver/contention.js';
import { BrowserWatch } from '../../../system/browser-watch.js';
import { writing } from '../../../system/files.js';
import { memoryMiB } from '../../../system/memory.js';
import { Sandbox } from '../../../system/sandbox.js';
import { timed } from '../../clock.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../../connection/connection.js';
import type { Session } from '../../session.js';
import { agentsSite, cookiesSent, SIGN_IN } from '../../sites/crowd.js';
import { type SiteRequest, serve } from '../../sites/server.js';
import { type Commons, connectLock, connectTool } from './clients.js';
import { Contender, type Task } from './contender.js';

/** An agent may wait for the lock through every other's turn, each of this many calls. */
const CALLS_PER_TURN = 4;
/** A day. A timer that is set for weeks overflows, and fires at once. */
const LONGEST_LIMIT_SECONDS = 86_400;

export interface Conditions {
  agents: number;
  rounds: number;
  /** The browser's executable. */
  browser: string;
  /** The limit on a call of one agent alone. */
  timeoutSeconds?: number;
  signal: AbortSignal;
}

export interface Observed {
  tasks: Task[];
  staggered: Task[];
  /** What the server received. */
  log: SiteRequest[];
  /** The rounds' time on the clock. */
  elapsedMs: number;
  memoryMiB?: number;
}

/** Waits for all, even when one throws, so that none starts a process after the clean-up. */
async function together(crowd: Contender[], act: (agent: Contender) => Promise<void>): Promise<void> {
  const acts = crowd.map(act);
  await Promise.allSettled(acts);
  await Promise.all(acts);
}

async function playRound(crowd: Contender[], { lock }: Setup): Promise<void> {
  if (lock) return together(crowd, (agent) => agent.takeTurn());
  // A model thinks between its calls, and meanwhile the others act. So all navigate, and only then all look.
  await together(crowd, (agent) => agent.navigate());
  await together(crowd, (agent) => agent.look());
}

/** Real agents seldom call in the same instant. Navigations that do not collide raise no error, and still do harm. */
async function playStaggered(crowd: Contender[], { lock }: Setup): Promise<void> {
  for (const agent of crowd) await (lock ? agent.takeTurn() : agent.navigate());
  if (!lock) await together(crowd, (agent) => agent.look());
}

/** The agents arrive one after another, so that whose cookie a shared browser ends up with does not hang on a race. */
async function gather(
  setup: Setup,
  { agents, origin, log }: { agents: number; origin: string; log: SiteRequest[] },
  commons: Commons,
  { sessions, browsers }: { sessions: Session[]; browsers: BrowserWatch },
): Promise<Contender[]> {
  const crowd: Contender[] = [];
  for (let index = 0; index < agents; index++) {
    const name = `agent-${index + 1}`;
    const tool = await connectTool(setup, name, commons, sessions[0]).catch((error: unknown) => {
      throw new Error(`the tool did not start for ${name}: ${messageOf(error)}`);
    });
    sessions.push(tool);
    const lockCommons = { ...commons, timeoutMs: commons.timeoutMs * CALLS_PER_TURN };
    const lock = setup.lock ? await connectLock(setup, name, lockCommons) : undefined;
    const agent = new Contender(name, index, origin, tool, lock);
    browsers.expectAlive();
    const [error] = (await agent.signIn()).errors;
    if (agent.startsBrowser) browsers.forgetEnded();
    if (setup.keepsBrowser) browsers.follow();
    // The first is alone, so its failure is not contention. A later one's shows again in its tasks.
    if (index === 0 && (error || cookiesSent(log, name, SIGN_IN).length === 0))
      throw new Error(`one agent alone could not open its page: ${error ?? 'the server received no request.'}`);
    crowd.push(agent);
  }
  return crowd;
}

/** What was observed, or why the set-up does not work. Throws only when stopped, and leaves nothing running. */
export async function runSetup(setup: Setup, conditions: Conditions): Promise<Observed | { reason: string }> {
  const { agents, rounds, browser } = conditions;
  const seconds = conditions.timeoutSeconds ?? setup.driver.settings.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const signal = AbortSignal.any([conditions.signal]);
  // Each call under way listens to it.
  setMaxListeners(0, signal);
  const sandbox = writing(
    "the trial's temporary folder",
    () => new Sandbox({ executable: browser, hosts: ['127.0.0.1'] }),
  );
  const site = await serve(agentsSite);
  const { origin } = new URL(site.base);
  const withoutPaths = <T>(messages: T): T => mapStrings(messages, (text) => text.replaceAll(sandbox.root, '…'));
  const sessions: Session[] = [];
  const browsers = new BrowserWatch(sandbox);
  try {
    // A call may queue behind one of every other agent's, in the tool or for a core.
    const commons = {
      sandbox,
      values: { origin },
      timeoutMs: Math.min(seconds * agents, LONGEST_LIMIT_SECONDS) * 1000,
      signal,
    };
    const crowd = await gather(setup, { agents, origin, log: site.log }, commons, { sessions, browsers });
    const staggered = crowd.map((agent) => agent.begin('order-0'));
    await playStaggered(crowd, setup);
    const observed: Observed = { tasks: [], staggered, log: site.log, elapsedMs: 0 };
    for (let round = 1; round <= rounds; round++) {
      observed.tasks.push(...crowd.map((agent) => agent.begin(`order-${round}`)));
      observed.elapsedMs += (await timed(() => playRound(crowd, setup))).ms;
      browsers.expectAlive();
      const memory = memoryMiB(sandbox.processes());
      if (memory) observed.memoryMiB = Math.max(memory, observed.memoryMiB ?? 0);
    }
    for (const task of [...staggered, ...observed.tasks]) task.errors = withoutPaths(task.errors);
    return observed;
  } catch (error) {
    signal.throwIfAborted();
    return { reason: withoutPaths(messageOf(error)) };
  } finally {
    await Promise.allSettled([...new Set(sessions)].map(({ connection }) => connection.close()));
    await Promise.all([sandbox.dispose(), site.stop()]);
  }
}
