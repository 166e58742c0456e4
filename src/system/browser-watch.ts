import { Failure } from '../base/errors.js';
import { isAlive } from './processes.js';
import type { Sandbox } from './sandbox.js';

/** A tool whose browser dies may quietly start another on a blank page, and would then be measured on the wrong page. */
export class BrowserWatch {
  private pids: number[] = [];

  constructor(private readonly sandbox: Sandbox) {}

  /** Adds the browser that was started last. */
  follow(): void {
    const pid = this.sandbox.browserPid();
    if (pid && !this.pids.includes(pid)) this.pids.push(pid);
  }

  /** Call this after a browser was replaced on purpose. */
  forget(which: 'all' | 'ended'): void {
    this.pids = which === 'all' ? [] : this.pids.filter(isAlive);
  }

  expectAlive(): void {
    if (!this.pids.every(isAlive)) throw new Failure("the tool's browser died.");
  }
}
