/** Which calls an agent could ask for at once: those that need nothing from each other's replies. */
import type { Call } from '../recording/call.js';

export class Turns {
  /** Only the fluent agent puts several calls in a turn. */
  areShared = false;
  private current: Call[] = [];

  /** The next call is written from this one's reply, so it must wait for the end of this one's turn. */
  need(...calls: (Call | undefined)[]): void {
    if (this.current.some((call) => calls.includes(call))) this.current = [];
  }

  /** A pause is time that passes between two turns. */
  add(call: Call): void {
    if (call.pauseMs) this.current = [];
    if (this.areShared && this.current.length > 0) call.sharesTurn = true;
    if (this.areShared) this.current.push(call);
  }
}
