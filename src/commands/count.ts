/** `toolmeter count`: the tokens of files, or of the request bodies in a file of JSON Lines. */
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { type Catalog, findModel, type Model } from '../spec/catalog/catalog.js';
import { sizeOfImage } from '../base/image.js';
import { imageTokens } from '../analysis/billing/images.js';
import { isObject, type JsonObject } from '../base/json.js';
import { APIS } from '../spec/catalog/model.js';
import { countRequest, type RequestCount } from '../analysis/billing/request.js';
import { textTokens } from '../analysis/billing/text.js';
import { codeOf, messageOf, UserError } from '../base/errors.js';
import { countTokens } from '../analysis/tokens/count.js';
import { sum } from '../analysis/tokens/trial.js';
import { EXIT, type Io } from './io.js';

export interface CountOptions {
  model?: string;
  json?: boolean;
  requests?: string;
  catalog: Catalog;
}

/** The reference price of an image: patches at 1.2 tokens, never shrunk. */
const REFERENCE_IMAGE = { image: { rule: 'patches', mostPatches: Infinity, multiplier: 1.2 } } as const;

function reasonOf(error: unknown): string {
  if (codeOf(error) === 'ENOENT') return 'there is no such file';
  return codeOf(error) === 'EISDIR' ? 'it is a folder' : messageOf(error);
}

function fileTokens(bytes: Buffer, model: Model | undefined): number {
  const size = sizeOfImage(bytes);
  if (size) return imageTokens(size, model ?? REFERENCE_IMAGE);
  if (bytes.includes(0)) throw new UserError('it is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image');
  return model ? textTokens(bytes.toString(), model) : countTokens(bytes.toString());
}

function basisOf(model: Model | undefined): string {
  if (!model) return 'o200k_base';
  if (model.tokenizer.weights) return `${model.id}, estimate`;
  return model.provider === 'openai' ? model.id : `${model.id}, unchecked`;
}

async function countFiles(files: string[], model: Model | undefined, json: boolean, io: Io): Promise<number> {
  const row = (tokens: number, name: string): string => `${String(tokens).padStart(9)}  ${name}\n`;
  const counts: number[] = [];
  for (const file of files) {
    io.signal.throwIfAborted();
    try {
      const tokens = fileTokens(await readFile(resolve(io.cwd, file)), model);
      counts.push(tokens);
      io.stdout(json ? `${JSON.stringify({ file, tokens })}\n` : row(tokens, `${file} (${basisOf(model)})`));
    } catch (error) {
      if (json) io.stdout(`${JSON.stringify({ file, error: reasonOf(error) })}\n`);
      io.stderr(`Cannot count ${file}: ${reasonOf(error)}.\n`);
    }
  }
  if (!json && counts.length > 1) io.stdout(row(sum(counts), 'total'));
  return counts.length === files.length ? EXIT.ok : EXIT.badInput;
}

/** Splits at line feeds alone: readline would also split at U+2028, which JSON allows inside a string. */
async function* linesOf(file: string, io: Io): AsyncGenerator<string> {
  const raw = createReadStream(resolve(io.cwd, file));
  // The pipeline passes an error on to the stream that is read below.
  const stream: Readable = file.endsWith('.gz') ? pipeline(raw, createGunzip(), () => {}) : raw;
  let rest = '';
  try {
    for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = chunk.split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      yield* lines;
    }
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${reasonOf(error)}.`);
  }
  yield rest;
}

function parseLine(line: string): JsonObject {
  const entry: unknown = JSON.parse(line.trim());
  if (isObject(entry)) return entry;
  throw new UserError('A line must be an object with "id", "api", "model" and "request".');
}

function countEntry(entry: JsonObject, catalog: Catalog, forced: Model | undefined): RequestCount {
  const api = APIS.find((name) => name === entry.api);
  if (!api) throw new UserError(`"api" must be one of ${APIS.join(', ')}.`);
  if (forced) return countRequest(api, entry.request, forced);
  const id = entry.model ?? (isObject(entry.request) ? entry.request.model : undefined);
  if (typeof id !== 'string') throw new UserError('"model" must be the id of a model.');
  return countRequest(api, entry.request, findModel(catalog, id));
}

async function countRequests(file: string, catalog: Catalog, forced: Model | undefined, io: Io): Promise<number> {
  let number = 0;
  let failures = 0;
  for await (const line of linesOf(file, io)) {
    io.signal.throwIfAborted();
    number++;
    if (line.trim() === '') continue;
    let id: unknown = null;
    try {
      const entry = parseLine(line);
      id = entry.id ?? null;
      const { tokens, notes } = countEntry(entry, catalog, forced);
      io.stdout(`${JSON.stringify({ id, tokens, notes: notes.length > 0 ? notes : undefined })}\n`);
    } catch (error) {
      failures++;
      io.stdout(`${JSON.stringify({ id, error: `${file}:${number}: ${messageOf(error)}` })}\n`);
    }
  }
  if (failures === 0) return EXIT.ok;
  io.stderr(
    `${failures} ${failures === 1 ? 'line' : 'lines'} of ${file} could not be counted; see "error" in the output.\n`,
  );
  return EXIT.badInput;
}

export async function count(files: string[], options: CountOptions, io: Io): Promise<number> {
  const { requests, catalog } = options;
  if ((requests === undefined) === (files.length === 0)) {
    throw new UserError(
      'Give either files or --requests: "toolmeter count page.txt", or "toolmeter count --requests log.jsonl".',
    );
  }
  const model = options.model === undefined ? undefined : findModel(catalog, options.model);
  if (requests !== undefined) return countRequests(requests, catalog, model, io);
  return countFiles(files, model, options.json === true, io);
}
