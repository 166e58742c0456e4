/** Reads a server's list of tools, and reads it again whenever it changes. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Note } from '../../recording/warning.js';
import type { McpClient } from './mcp-client.js';
import { ShownTools } from './mcp-shown.js';

/** A model takes longer than this to answer, so tools that arrive within it are in its next request. */
const WAIT_MS = { afterStart: 1000, afterCall: 500 };
/** A list that never stops changing is read for this many waits. */
const MOST_WAITS = 5;
const POLL_MS = 20;

/** Whether the server has said that its list changed, since the list was last read. */
export type ListChanges = { pending: boolean };

export class ToolList {
  readonly shown: ShownTools;
  private quietSince = performance.now();

  constructor(
    private readonly client: McpClient,
    private readonly changes: ListChanges,
    note: Note,
  ) {
    this.shown = new ShownTools(note);
    this.shown.upfront.instructions = client.instructions;
  }

  async read(): Promise<void> {
    this.changes.pending = false;
    this.shown.update(await this.client.listTools());
    this.quietSince = performance.now();
  }

  async afterCall(): Promise<void> {
    this.shown.calls++;
    this.quietSince = performance.now();
    if (this.changes.pending) await this.read();
  }

  /** Follows the list until it has been still for a while, or until it has the tool that is wanted. */
  async settle(signal: AbortSignal, wanted?: string): Promise<void> {
    if (this.changes.pending) await this.read();
    // A server may also change its list without having said that it would.
    const waitMs =
      this.client.listMayChange || this.shown.hasChanged
        ? WAIT_MS[this.shown.calls === 0 ? 'afterStart' : 'afterCall']
        : 0;
    const deadline = performance.now() + MOST_WAITS * waitMs;
    for (;;) {
      if (this.changes.pending) await this.read();
      if (wanted !== undefined && this.shown.find(wanted)) return;
      if (performance.now() >= Math.min(deadline, this.quietSince + waitMs)) return;
      await sleep(POLL_MS, undefined, { signal });
    }
  }
}
