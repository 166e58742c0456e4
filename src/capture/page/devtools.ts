/** A connection of the harness's own to a tool's browser, in the Chrome DevTools Protocol. */
import { once } from 'node:events';
import type { JsonObject } from '../../base/json.js';

interface Incoming {
  id?: number;
  result?: unknown;
  method?: string;
  params?: unknown;
  sessionId?: string;
}

/** By the name of an event. `session` is that of the page or frame that it came from. */
export type Listeners = Record<string, (params: never, session: string) => void>;

export interface DevTools {
  /** Gives undefined when the command fails, as any may when its page closes or navigates. */
  send<Result = unknown>(method: string, params?: JsonObject, session?: string): Promise<Result | undefined>;
  close(): void;
}

export async function openDevTools(address: string, listeners: Listeners[], onClose: () => void): Promise<DevTools> {
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(address, { perMessageDeflate: false, handshakeTimeout: 10_000 });
  const waiting = new Map<number, { session?: string; answer: (result?: unknown) => void }>();
  let lastId = 0;
  socket.on('message', (data: Buffer) => {
    const { id = 0, result, method = '', params, sessionId = '' } = JSON.parse(data.toString()) as Incoming;
    waiting.get(id)?.answer(result);
    if (method === 'Target.detachedFromTarget') {
      const ended = (params as { sessionId: string }).sessionId;
      for (const { session, answer } of waiting.values()) if (session === ended) answer();
    }
    for (const each of listeners) each[method]?.(params as never, sessionId);
  });
  await once(socket, 'open');
  // An error is always followed by the closing.
  socket.on('error', () => {});
  socket.on('close', () => {
    for (const { answer } of waiting.values()) answer();
    onClose();
  });
  return {
    send: <Result>(method: string, params?: JsonObject, session?: string) =>
      new Promise<Result | undefined>((resolve) => {
        if (socket.readyState !== socket.OPEN) return resolve(undefined);
        const id = ++lastId;
        const answer = (result?: unknown): void => {
          waiting.delete(id);
          resolve(result as Result);
        };
        waiting.set(id, { session, answer });
        socket.send(JSON.stringify({ id, method, params, sessionId: session }));
      }),
    close: () => socket.terminate(),
  };
}
