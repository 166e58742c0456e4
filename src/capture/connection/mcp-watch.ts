import { setMaxListeners } from 'node:events';
import { codeOf, Failure, isProgrammingError, messageOf } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import type { Note, Warning } from '../../recording/warning.js';
import { OutputTail } from '../../system/servers.js';
import { within } from '../../system/signals.js';

const MOST_NOTES = 20;

function causeOf(error: unknown): string {
  if (error instanceof Error && error.name.includes('ZodError'))
    return `the server broke the protocol: ${excerpt(error.message, 300)}`;
  return error instanceof Error && error.cause ? `${error.message}: ${messageOf(error.cause)}` : messageOf(error);
}

/** Keeps what a server does wrong. It fails a waiting call as soon as the server breaks, with the server's last output. */
export class ServerWatch {
  readonly stderr = new OutputTail();
  readonly notes: Warning[] = [];
  private readonly broken = new AbortController();
  private isOver = false;
  private stray: string | undefined;

  constructor() {
    setMaxListeners(0, this.broken.signal);
  }

  readonly note: Note = (code, message) => {
    if (this.notes.length < MOST_NOTES && !this.notes.some((known) => known.message === message))
      this.notes.push({ code, message });
  };

  /** For a line on stdout that is no message. */
  skip(line: string): void {
    if (this.stray !== undefined) return;
    this.stray = `“${excerpt(line, 120)}”`;
    const message = `The server wrote ${this.stray} to stdout, which is only for messages. Some hosts skip that, and others fail.`;
    this.note('stdout-noise', message);
  }

  fail(error: Error): void {
    // EPIPE comes from a write to a server that has died. Its exit is the cause, and is reported next.
    if (codeOf(error) !== 'EPIPE') this.broken.abort(error);
  }

  /** After a failure that has been reported, such as a time limit. */
  throwIfOver(): void {
    if (this.isOver || this.broken.signal.aborted) throw new Failure('the connection has failed.');
  }

  async guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await within(Infinity, this.broken.signal, work);
    } catch (error) {
      this.isOver = true;
      const ownFault: unknown = [this.broken.signal.reason, error].find(isProgrammingError);
      if (ownFault) throw ownFault;
      const stray = this.stray ? ` It wrote text that is not a message to stdout: ${this.stray}.` : '';
      const cause = causeOf(this.broken.signal.reason ?? error);
      throw new Failure(cause + stray + (await this.stderr.sentence('Its stderr')), { cause: error });
    }
  }
}
