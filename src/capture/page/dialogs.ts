/** The dialogs that a browser's pages have opened, whoever then answered them. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Listeners } from './devtools.js';

const ANSWER_MS = 1500;
const POLL_MS = 20;

export interface Dialog {
  /** `alert`, `confirm`, `prompt` or `beforeunload`. */
  type: string;
  /** It is absent while the dialog is open. */
  answer?: { isAccepted: boolean; text: string };
}

export class Dialogs {
  private readonly opened: (Dialog & { session: string })[] = [];
  private taken = 0;

  readonly listeners: Listeners = {
    'Page.javascriptDialogOpening': ({ type }: Dialog, session) => this.opened.push({ type, session }),
    'Page.javascriptDialogClosed': ({ result, userInput }: { result: boolean; userInput: string }, session) => {
      const dialog = this.opened.findLast((each) => each.session === session);
      if (dialog) dialog.answer = { isAccepted: result, text: userInput };
    },
  };

  isOpenIn(session: string): boolean {
    return this.opened.some((each) => each.session === session && !each.answer);
  }

  /** A dialog that no step has dealt with. A tool may answer it a moment after its own reply. */
  async take(which: 'oldest' | 'last' = 'oldest'): Promise<Dialog | undefined> {
    if (which === 'last') this.taken = Math.max(this.taken, this.opened.length - 1);
    for (let waited = 0; waited < ANSWER_MS && !this.opened[this.taken]?.answer; waited += POLL_MS)
      await sleep(POLL_MS);
    return this.taken < this.opened.length ? this.opened[this.taken++] : undefined;
  }

  /** Later steps are not about the dialogs that have closed so far. */
  forgetClosed(): void {
    while (this.opened[this.taken]?.answer) this.taken++;
  }
}
