/** The figures of a `contend` run, as contention.json holds them. */

import { UserError } from '../../base/errors.js';
import { sum } from '../../base/lists.js';
import type { Call } from '../../recording/call.js';
import { type Crowd, type CrowdTask, LOCK_VERB } from '../../recording/crowd.js';
import type { Recording, RunOrigin } from '../../recording/format.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import { callCost } from './trial.js';

export const CONTENTION_FORMAT = 1;

export interface Outcomes {
  /** One for each agent in each round. In a task an agent opens its own page, and then looks. */
  tasks: number;
  /** Tasks in which the agent read the page that it asked for. */
  rightPages: number;
  /** Tasks in which it read another agent's page. */
  wrongPages: number;
  /** Tasks with a wrong page in which the tool reported no error. */
  silentWrongPages: number;
  /** Tasks in which a call failed, or the page or the cookie was nobody's. */
  errors: number;
  firstError?: string;
  /** Tasks whose page the server was asked for with another agent's cookie. */
  leakedCookies: number;
}

/** The figures of the timed rounds, in which all the agents call at the same moment. */
export interface Figures extends Outcomes {
  /** One more round, not timed, in which the agents navigate one after another before any looks. */
  staggered: Outcomes;
  /** Reference tokens of the tasks' requests and replies, the lock's included. Wasted: in tasks with no right page. */
  tokens: { total: number; wasted: number };
  /** A task's mean time in all its calls, and in the lock's calls alone, in milliseconds. */
  waitingMs: { total: number; lock: number };
  rightPagesPerSecond: number;
  /** The most PSS that the tool's processes held after any round, in MiB. Absent where the system gives none. */
  memoryMiB?: number;
}

export interface SetupInfo {
  /** The set-up's name in its driver file. */
  setup: string;
  /** Unique in a run: the name, with the driver's when several have it. */
  label: string;
  description?: string;
  driver: string;
  version?: string;
  lock: boolean;
  agents: number;
}

export type MeasuredSetup = SetupInfo & { status: 'measured' } & Figures;
/** Failed: it did not work even for one agent alone, or a browser died. Not measured: the tool is not installed. */
export type UnmeasuredSetup = SetupInfo & { status: 'failed' | 'not-measured'; reason: string };
export type SetupResult = MeasuredSetup | UnmeasuredSetup;

export interface Contention extends RunOrigin {
  generator: 'toolmeter';
  format: typeof CONTENTION_FORMAT;
  rounds: number;
  /** The run was stopped, and holds only the set-ups that had finished. */
  partial: boolean;
  results: SetupResult[];
}

function outcomesOf(tasks: CrowdTask[]): Outcomes {
  const count = (holds: (task: CrowdTask) => unknown): number => tasks.filter(holds).length;
  return {
    tasks: tasks.length,
    rightPages: count(({ page }) => page === 'own'),
    wrongPages: count(({ page }) => page === 'other'),
    silentWrongPages: count(({ page, error }) => page === 'other' && !error),
    errors: count(({ error }) => error),
    firstError: tasks.find(({ error }) => error)?.error,
    leakedCookies: count(({ leakedCookie }) => leakedCookie),
  };
}

export function figuresOf({ tasks, elapsedMs, memoryMiB }: Crowd, calls: Call[], syntax: ReplySyntax): Figures {
  let next = 0;
  const timed = tasks
    .map((task) => ({ ...task, made: calls.slice(next, (next += task.calls)) }))
    .filter(({ staggered }) => !staggered);
  const tokensOf = (some: typeof timed): number =>
    sum(
      some.flatMap(({ made }) => made.map((call) => callCost(call, syntax))).map((cost) => cost.request + cost.reply),
    );
  const lockCalls = timed.flatMap(({ made }) => made).filter(({ verb }) => verb === LOCK_VERB);
  const perTask = (times: number[]): number => Math.round(sum(times) / timed.length);
  const outcomes = outcomesOf(timed);
  return {
    ...outcomes,
    staggered: outcomesOf(tasks.filter(({ staggered }) => staggered)),
    tokens: { total: tokensOf(timed), wasted: tokensOf(timed.filter(({ page }) => page !== 'own')) },
    waitingMs: { total: perTask(timed.map(({ waitedMs }) => waitedMs)), lock: perTask(lockCalls.map(({ ms }) => ms)) },
    rightPagesPerSecond: Math.round((outcomes.rightPages / elapsedMs) * 100_000) / 100,
    memoryMiB,
  };
}

export function contentionOf({ header, trials, partial }: Recording): Contention {
  const results = trials.flatMap(({ label, status, reason = '', calls, crowd }): SetupResult[] => {
    const driver = header.drivers.find((each) => each.label === label);
    if (!crowd || !driver) return [];
    const { setup, description, lock, agents } = crowd;
    const info = { setup, label, description, driver: driver.name, version: driver.version, lock, agents };
    if (status === 'passed') return [{ ...info, status: 'measured', ...figuresOf(crowd, calls, driver.syntax) }];
    return [{ ...info, status: status === 'failed' ? status : 'not-measured', reason }];
  });
  if (results.length === 0)
    throw new UserError('The run ended before any set-up had finished, so there is nothing to report.');
  const { toolmeter, startedAt, machine, rounds } = header;
  return { generator: 'toolmeter', format: CONTENTION_FORMAT, toolmeter, startedAt, machine, rounds, partial, results };
}
