/** A file of JSON Lines, plain or compressed with gzip or Zstandard, one line at a time. */

import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import { Decompress } from 'fzstd';
import { messageOf, UserError } from '../base/errors.js';
import { decoderFor } from '../base/text.js';
import { readFailure, shownPath } from './text-files.js';

const GZIP = '1f8b';
const ZSTANDARD = '28b52ffd';

export interface FileLine {
  /** The line's number, from 1. */
  number: number;
  /** Absent for a line over the limit. */
  text?: string;
  /** False for a last line that has no line end, as when its writer was killed. */
  ended: boolean;
}

/** Returns a stream's first chunk, and the whole stream. A pipe cannot be opened twice. */
async function peek(stream: Readable): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterableIterator<Buffer>;
  const first = await chunks.next();
  async function* whole(): AsyncGenerator<Buffer> {
    if (!first.done) yield first.value;
    yield* chunks;
  }
  return [first.done ? Buffer.alloc(0) : first.value, whole()];
}

/** Node has Zstandard of its own only from 22.15. */
async function* unpacked(packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const ready: Buffer[] = [];
  const stream = new Decompress((chunk) => ready.push(Buffer.from(chunk)));
  const pushed = (chunk: Buffer, isLast: boolean): Buffer[] => {
    try {
      stream.push(chunk, isLast);
    } catch (error) {
      throw new Error(`the Zstandard data is damaged (${messageOf(error)}).`);
    }
    return ready.splice(0);
  };
  for await (const chunk of packed) yield* pushed(chunk, false);
  yield* pushed(Buffer.alloc(0), true);
}

async function* chunksOf(path: string): AsyncGenerator<string> {
  let [start, bytes] = await peek(createReadStream(path, { highWaterMark: 2 ** 18 }));
  if (start.toString('hex', 0, 4) === ZSTANDARD) [start, bytes] = await peek(Readable.from(unpacked(bytes)));
  if (start.toString('hex', 0, 2) === GZIP) {
    // An archive that was cut short still gives what it has.
    const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 16 });
    [start, bytes] = await peek(pipeline(Readable.from(bytes), gunzip, () => {}));
  }
  const decoder = decoderFor(start);
  for await (const chunk of bytes) yield decoder.decode(chunk, { stream: true });
}

/**
 * Yields the lines that are not blank, as many at once as have been read. Node's readline would also split at U+2028,
 * which JSON allows in a string.
 */
export async function* readLineGroups(path: string, maxLength = Infinity): AsyncGenerator<FileLine[]> {
  let number = 1;
  let text: string | undefined = '';
  try {
    for await (const chunk of chunksOf(path)) {
      const lines: FileLine[] = [];
      for (const [index, piece] of chunk.split('\n').entries()) {
        if (index > 0) {
          if (text?.trim() !== '') lines.push({ number, text, ended: true });
          number++;
          text = '';
        }
        text = text === undefined || text.length + piece.length > maxLength ? undefined : text + piece;
      }
      yield lines;
    }
  } catch (error) {
    throw new UserError(`${shownPath(path)}: ${readFailure(error)}`);
  }
  if (text?.trim() !== '') yield [{ number, text, ended: false }];
}

export async function* readLines(path: string): AsyncGenerator<FileLine> {
  for await (const lines of readLineGroups(path)) yield* lines;
}
