import { isAlive } from './processes.js';
import type { Sandbox } from './sandbox.js';

/** A crashed browser gives errors and lost cookies, which would otherwise be published as the set-up's own harm. */
export class BrowserWatch {
  private pids: number[] = [];

  constructor(private readonly sandbox: Sandbox) {}

  /** Adds the browser that was started last. */
  follow(): void {
    const pid = this.sandbox.browserPid();
    if (pid) this.pids.push(pid);
  }

  forgetEnded(): void {
    this.pids = this.pids.filter(isAlive);
  }

  expectAlive(): void {
    if (!this.pids.every(isAlive))
      throw new Error("the tool's browser died, so its figures would not be of contention.");
  }
}
