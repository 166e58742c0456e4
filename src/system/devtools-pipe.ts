/** The Chrome DevTools Protocol over a pipe: JSON messages, each ended by a zero byte. */
import type { Readable, Writable } from 'node:stream';

/** The harness numbers its commands from here, which tells their answers from those of a tool's. */
export const FIRST_WATCH_ID = 2 ** 30;

export function readMessages(stream: Readable, onMessage: (message: Buffer) => void): void {
  let begun: Buffer[] = [];
  stream.on('data', (chunk: Buffer) => {
    let from = 0;
    for (let end = chunk.indexOf(0); end >= 0; from = end + 1, end = chunk.indexOf(0, from)) {
      const message = Buffer.concat([...begun, chunk.subarray(from, end)]);
      begun = [];
      onMessage(message);
    }
    begun.push(chunk.subarray(from));
  });
}

export function writeMessage(stream: Writable, message: Buffer | object): void {
  const bytes = Buffer.isBuffer(message) ? message : Buffer.from(JSON.stringify(message));
  if (stream.writable) stream.write(Buffer.concat([bytes, Buffer.alloc(1)]));
}
