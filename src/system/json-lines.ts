/** A file of JSON Lines, gzipped or not, one record at a time. */
import { createReadStream, statSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import { isObject, type JsonObject } from '../base/json.js';
import { codeOf, messageOf, UserError } from '../base/errors.js';
import { shownPath } from './text-files.js';

/** Twice what a provider takes in one request, so a longer line holds nothing that a model saw. */
const LONGEST_LINE = 64 * 2 ** 20;
const GZIP = '1f8b';
const ZSTANDARD = '28b52ffd';
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export type Line = { number: number } & ({ record: JsonObject } | { fault: 'cut' | 'damaged' | 'long' });

/** A stream's first bytes in hex, and the stream with them put back. A pipe cannot be opened twice. */
async function peek(stream: Readable): Promise<[string, AsyncIterable<Buffer>]> {
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterableIterator<Buffer>;
  const first = await chunks.next();
  async function* whole(): AsyncGenerator<Buffer> {
    if (!first.done) yield first.value;
    yield* chunks;
  }
  return [first.done ? '' : first.value.toString('hex', 0, 4), whole()];
}

async function* textOf(path: string): AsyncGenerator<string> {
  let [start, bytes] = await peek(createReadStream(path));
  if (start === ZSTANDARD) throw new Error('the file is compressed with Zstandard. Unpack it with "zstd -d" first.');
  if (start.startsWith(GZIP)) {
    // An archive that was cut short still gives what it has.
    const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 16 });
    [start, bytes] = await peek(pipeline(Readable.from(bytes), gunzip, () => {}));
  }
  const decoder = new TextDecoder(ENCODINGS[start.slice(0, 4)] ?? 'utf-8');
  for await (const chunk of bytes) yield decoder.decode(chunk, { stream: true });
}

function parsed(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export async function* readLines(path: string, signal: AbortSignal): AsyncGenerator<Line> {
  let [number, text, tooLong] = [0, '', false];
  function* finish(fault: 'cut' | 'damaged'): Generator<Line> {
    number++;
    if (tooLong) yield { number, fault: 'long' };
    else if (/\S/.test(text)) {
      const record = parsed(text);
      yield record ? { number, record } : { number, fault };
    }
    [text, tooLong] = ['', false];
  }
  try {
    if (statSync(path).isDirectory()) throw new Error('this is a folder. Name the transcripts in it.');
    for await (const chunk of textOf(path)) {
      signal.throwIfAborted();
      for (const [index, piece] of chunk.split('\n').entries()) {
        if (index > 0) yield* finish('damaged');
        tooLong ||= text.length + piece.length > LONGEST_LINE;
        text = tooLong ? '' : text + piece;
      }
    }
  } catch (error) {
    signal.throwIfAborted();
    const code = codeOf(error) ?? '';
    const cause = code.startsWith('Z_') ? `the gzip data is damaged (${messageOf(error)}).` : messageOf(error);
    throw new UserError(`${shownPath(path)}: ${code === 'ENOENT' ? 'there is no such file.' : cause}`);
  }
  yield* finish('cut');
}
