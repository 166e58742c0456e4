/** `toolmeter count`: the tokens of files, or of the request bodies in a file of JSON Lines. */

import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { imageTokens } from '../analysis/price/images.js';
import { countRequest, type RequestCount } from '../analysis/price/request.js';
import { textTokens } from '../analysis/price/text.js';
import { countTokens } from '../analysis/count/text.js';
import { referenceImageTokens } from '../analysis/count/trial.js';
import { messageOf, UserError } from '../base/errors.js';
import { isModelImage, sniffImage } from '../base/image.js';
import { isObject, type JsonObject } from '../base/json.js';
import { sum } from '../base/lists.js';
import { counted } from '../base/numbers.js';
import { decodeText } from '../base/text.js';
import type { Catalog } from '../spec/catalog/catalog.js';
import { loadCatalog } from '../spec/catalog/load.js';
import type { Model } from '../spec/catalog/model.js';
import { loadConfig } from '../spec/config.js';
import { readLines } from '../system/json-lines.js';
import { readFailure } from '../system/text-files.js';
import { API_NAMES } from '../wire/api.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, withConfig } from './flags.js';

interface CountFlags {
  config?: string;
  model?: string;
  json?: boolean;
  requests?: string;
}

function fileTokens(bytes: Buffer, model: Model | undefined): number {
  const text = decodeText(bytes);
  if (text !== undefined) return model ? textTokens(text, model) : countTokens(text);
  const image = sniffImage(bytes);
  if (image && isModelImage(image.mimeType)) return model ? imageTokens(image, model) : referenceImageTokens(image);
  throw new UserError('it is neither UTF-8 or UTF-16 text nor a PNG, JPEG, GIF or WebP image.');
}

function basisOf(model: Model | undefined): string {
  if (!model) return 'o200k_base';
  if (model.tokenizer.weights) return `${model.id}, estimate`;
  return model.provider === 'openai' ? model.id : `${model.id}, unchecked`;
}

/** What one count command works with. `model` is that of `--model`. */
interface Counting extends CommandContext {
  catalog: Catalog;
  model?: Model;
}

async function countFiles(files: string[], json: boolean, { model, ...context }: Counting): Promise<number> {
  const row = (tokens: number, name: string): string => `${String(tokens).padStart(9)}  ${name}\n`;
  const counts: number[] = [];
  for (const file of files) {
    context.signal.throwIfAborted();
    try {
      const tokens = fileTokens(await readFile(resolve(context.cwd, file)), model);
      counts.push(tokens);
      if (json) context.printJson({ file, tokens });
      else context.print(row(tokens, `${file} (${basisOf(model)})`));
    } catch (error) {
      if (json) context.printJson({ file, error: readFailure(error) });
      context.say(`Cannot count ${file}: ${readFailure(error)}`);
    }
  }
  if (!json && counts.length > 1) context.print(row(sum(counts), 'total'));
  return counts.length === files.length ? EXIT.ok : EXIT.badInput;
}

function countEntry(entry: JsonObject, catalog: Catalog, forced: Model | undefined): RequestCount {
  const api = API_NAMES.find((name) => name === entry.api);
  if (!api) throw new UserError(`"api" must be one of ${API_NAMES.join(', ')}.`);
  if (forced) return countRequest(api, entry.request, forced);
  const id = entry.model ?? (isObject(entry.request) ? entry.request.model : undefined);
  if (typeof id !== 'string') throw new UserError('"model" must be the id of a model.');
  return countRequest(api, entry.request, catalog.model(id));
}

async function countRequests(file: string, { catalog, model: forced, ...context }: Counting): Promise<number> {
  let failures = 0;
  for await (const { number, text = '' } of readLines(resolve(context.cwd, file))) {
    context.signal.throwIfAborted();
    let id: unknown = null;
    try {
      const entry: unknown = JSON.parse(text.trim());
      if (!isObject(entry)) throw new UserError('A line must be an object with "id", "api", "model" and "request".');
      id = entry.id ?? null;
      const { tokens, notes } = countEntry(entry, catalog, forced);
      context.printJson({ id, tokens, notes: notes.length > 0 ? notes : undefined });
    } catch (error) {
      failures++;
      context.printJson({ id, error: `${file}:${number}: ${messageOf(error)}` });
    }
  }
  if (failures === 0) return EXIT.ok;
  context.say(`${counted(failures, 'line')} of ${file} could not be counted; see "error" in the output.`);
  return EXIT.badInput;
}

async function count(context: CommandContext, files: string[], options: CountFlags): Promise<number> {
  const { requests } = options;
  const catalog = loadCatalog(loadConfig(context.cwd, options.config).overrides);
  if ((requests === undefined) === (files.length === 0)) {
    throw new UserError(
      'Give either files or --requests: "toolmeter count page.txt", or "toolmeter count --requests log.jsonl".',
    );
  }
  const model = options.model === undefined ? undefined : catalog.model(options.model);
  if (requests !== undefined) return countRequests(requests, { ...context, catalog, model });
  return countFiles(files, options.json === true, { ...context, catalog, model });
}

export const EXAMPLES = ['count SKILL.md --model claude-sonnet-4-6', 'count --requests requests.jsonl'];

export function define(command: Command, action: Action): void {
  withConfig(command)
    .argument('[file...]', 'text or image files')
    .option('--model <id>', 'count for this model (default: reference tokens)')
    .option('--json', 'print one line of JSON for each file')
    .option('--requests <file>', 'JSON Lines of {"id", "api", "model", "request"}')
    .action(action(count));
}
