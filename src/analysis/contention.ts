/** What `contend` stores as contention.json. Its report is made from this alone. */
import type { Header } from '../recording/format.js';

export const CONTENTION_FORMAT = 1;

export interface Outcomes {
  /** One for each agent in each round. In a task an agent opens its own page, and then looks. */
  tasks: number;
  /** Tasks in which the agent read the page that it asked for. */
  rightPages: number;
  /** Tasks in which it read another agent's page. */
  wrongPages: number;
  /** Of those, the ones in which the tool reported no error. */
  silentWrongPages: number;
  /** Tasks in which a call failed, or the page or the cookie was nobody's. */
  errors: number;
  firstError?: string;
  /** Tasks whose page the server was asked for with another agent's cookie. */
  leakedCookies: number;
}

/** Of the timed rounds, in which all the agents call at the same moment. */
export interface Figures extends Outcomes {
  /** One more round, not timed, in which the agents navigate one after another before any looks. */
  staggered: Outcomes;
  /** Reference tokens of the tasks' requests and replies, the lock's included. Wasted: in tasks with no right page. */
  tokens: { total: number; wasted: number };
  /** The mean for a task: for all its calls, and of that for the lock's. */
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

export interface Contention extends Pick<Header, 'toolmeter' | 'startedAt' | 'machine'> {
  generator: 'toolmeter';
  format: typeof CONTENTION_FORMAT;
  rounds: number;
  /** The run was stopped, and holds only the set-ups that had finished. */
  partial: boolean;
  results: SetupResult[];
}

export function isMeasured(result: SetupResult): result is MeasuredSetup {
  return result.status === 'measured';
}

/** Every agent read its own page, and met no error. */
export function keepsPagesApart(result: SetupResult): boolean {
  return isMeasured(result) && [result, result.staggered].every(({ wrongPages, errors }) => wrongPages + errors === 0);
}

/** It keeps cookies apart too. */
export function isSafe(result: SetupResult): boolean {
  return keepsPagesApart(result) && isMeasured(result) && result.leakedCookies + result.staggered.leakedCookies === 0;
}
