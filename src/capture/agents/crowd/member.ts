/** One of the agents. It goes on after an error, as an agent would, and keeps what it was told. */

import { ForeseenError } from '../../../base/errors.js';
import type { Call } from '../../../recording/call.js';
import { LOCK_VERB } from '../../../recording/crowd.js';
import { variantFor } from '../../../spec/driver/plan.js';
import { shippedPath } from '../../../system/paths.js';
import { timedCall } from '../../connection/connect.js';
import type { Connection } from '../../connection/connection.js';
import { expectSuccess, type Session } from '../../session.js';
import { pathOf, SIGN_IN } from '../../sites/crowd.js';
import { readPage } from '../scripted/observer.js';

/** An agent may wait for the lock through every other agent's turn, and each turn has this many calls. */
const CALLS_PER_TURN = 4;

export interface PendingTask {
  agent: string;
  page: string;
  calls: Call[];
  /** The call that gave the page, unless the look failed. */
  look?: Call;
  errors: string[];
  /** With calls that never answered, which `calls` lacks. */
  waitedMs: number;
}

export class CrowdMember {
  private task: PendingTask;

  constructor(
    readonly name: string,
    /** Marks this agent's calls in a session that it shares. */
    private readonly index: number,
    private readonly origin: string,
    private readonly tool: Session,
    /** The lock as agents have it: a command, whose time and tokens count like any other's. */
    private readonly lock: Connection | undefined,
  ) {
    this.task = this.begin(SIGN_IN);
  }

  /** The task that it is handed fills as the agent works. */
  begin(page: string): PendingTask {
    this.task = { agent: this.name, page, calls: [], errors: [], waitedMs: 0 };
    return this.task;
  }

  /** Whether signing in asks for a new browser, which takes the place of one that the agents share. */
  get startsBrowser(): boolean {
    return this.opensWithGoto || !!variantFor(this.tool.driver, 'start', {});
  }

  private get opensWithGoto(): boolean {
    return variantFor(this.tool.driver, 'goto', { first: true })?.when?.first === true;
  }

  /** Starts the browser, where the tool needs that said, and gets this agent's cookie. */
  async signIn(): Promise<PendingTask> {
    const start = !this.opensWithGoto && variantFor(this.tool.driver, 'start', {});
    if (start) await this.attempt(() => this.tool.perform(start, {}, { step: this.index, verb: 'start' }));
    await this.navigate(true);
    return this.task;
  }

  async navigate(first = false): Promise<void> {
    const url = this.origin + pathOf(this.name, this.task.page);
    const goto = variantFor(this.tool.driver, 'goto', { url, first }) ?? {};
    await this.attempt(() => this.tool.perform(goto, { url }, { step: this.index, verb: 'goto' }));
  }

  async look(): Promise<void> {
    const snapshot = variantFor(this.tool.driver, 'snapshot', {});
    const look = async (): Promise<unknown> =>
      snapshot && readPage(this.tool, snapshot, {}, { step: this.index, verb: 'snapshot' });
    if (await this.attempt(look)) this.task.look = this.task.calls.at(-1);
  }

  /** Navigates and looks while it holds the lock. */
  async takeTurn(): Promise<void> {
    const options = { ...this.tool.options, timeoutMs: this.tool.options.timeoutMs * CALLS_PER_TURN };
    const ask = (...words: string[]): Promise<boolean> =>
      this.attempt(async () => {
        const { lock } = this;
        if (!lock) throw new Error('this set-up has no lock.');
        const argv = [process.execPath, shippedPath('dist', 'cli', 'bin.js'), 'lock', ...words];
        const request = { type: 'shell', command: `toolmeter lock ${words.join(' ')}`, argv } as const;
        const call = await timedCall(lock.send, request, { step: this.index, verb: LOCK_VERB }, options);
        this.task.calls.push(call);
        expectSuccess(call);
      });
    // Neither the wait nor the lease may run out only because the machine is slow.
    const seconds = String(Math.ceil(options.timeoutMs / 1000));
    if (!(await ask('acquire', '--wait', seconds, '--lease', seconds))) return;
    await this.navigate();
    await this.look();
    await ask('release');
  }

  /** False when the work failed. Throws only when the run is stopped, or toolmeter itself fails. */
  private async attempt(work: () => Promise<unknown>): Promise<boolean> {
    const { tool: session } = this;
    const earlier = session.calls.length;
    const began = performance.now();
    try {
      await work();
      return true;
    } catch (error) {
      session.options.signal.throwIfAborted();
      if (!(error instanceof ForeseenError)) throw error;
      this.task.errors.push(error.message);
      return false;
    } finally {
      this.task.waitedMs += performance.now() - began;
      this.task.calls.push(...session.calls.slice(earlier).filter(({ step }) => step === this.index));
    }
  }
}
