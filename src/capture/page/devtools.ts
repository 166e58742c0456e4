/** A connection of the harness's own to a tool's browser, in the Chrome DevTools Protocol. */
import type { Socket } from 'node:net';
import type { JsonObject } from '../../base/json.js';
import { FIRST_WATCH_ID, readMessages, writeMessage } from '../../system/devtools-pipe.js';

interface Incoming {
  id?: number;
  result?: unknown;
  method?: string;
  params?: unknown;
  sessionId?: string;
}

/** By the name of an event. `session` is that of the page or frame that it came from. */
export type Listeners = Record<string, (params: never, session: string) => void>;

export class DevTools {
  private readonly waiting = new Map<number, { session?: string; answer: (result?: unknown) => void }>();
  private lastId = FIRST_WATCH_ID;

  constructor(
    private readonly socket: Socket,
    private readonly listeners: Listeners[],
  ) {
    readMessages(socket, (message) => this.receive(JSON.parse(message.toString()) as Incoming));
    // An error is always followed by the closing.
    socket.on('error', () => {});
    socket.on('close', () => {
      for (const { answer } of this.waiting.values()) answer();
    });
  }

  /** Gives undefined when the command fails, as any may when its page closes or navigates. */
  send<Result = unknown>(method: string, params?: JsonObject, session?: string): Promise<Result | undefined> {
    return new Promise((resolve) => {
      if (!this.socket.writable) return resolve(undefined);
      const id = ++this.lastId;
      const answer = (result?: unknown): void => {
        this.waiting.delete(id);
        resolve(result as Result);
      };
      this.waiting.set(id, { session, answer });
      writeMessage(this.socket, { id, method, params, sessionId: session });
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private receive({ id = 0, result, method = '', params, sessionId = '' }: Incoming): void {
    this.waiting.get(id)?.answer(result);
    if (method === 'Target.detachedFromTarget') {
      const ended = (params as { sessionId: string }).sessionId;
      for (const { session, answer } of this.waiting.values()) if (session === ended) answer();
    }
    for (const each of this.listeners) each[method]?.(params as never, sessionId);
  }
}
