/** The dialogs that a browser's pages have opened, whoever then answered them. */
import type { Listeners } from './devtools.js';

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

  get open(): Dialog | undefined {
    return this.opened.findLast(({ answer }) => !answer);
  }

  /** The oldest dialog that no step has dealt with. */
  take(): Dialog | undefined {
    return this.taken < this.opened.length ? this.opened[this.taken++] : undefined;
  }

  /** Later steps are not about the dialogs that have closed so far. */
  forgetClosed(): void {
    while (this.opened[this.taken]?.answer) this.taken++;
  }
}
