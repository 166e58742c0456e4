/** The reference data: recorded requests with their billed tokens, tool lists, and texts with their Claude counts. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { UserError } from '../../src/base/errors.js';
import type { Catalog } from '../../src/spec/catalog/catalog.js';
import type { Model } from '../../src/spec/catalog/model.js';
import { API_NAMES } from '../../src/wire/api.js';

const billedRequest = z.object({
  id: z.string(),
  source: z.object({ repo: z.string() }),
  api: z.enum(API_NAMES),
  model: z.string(),
  request: z.unknown(),
  inputTokens: z.number().positive(),
});
export type BilledRequest = z.infer<typeof billedRequest> & { isToolList?: boolean };

/** Each server is a source of its own. The request has no message, so its size is what the tools add. */
const toolList = z
  .object({
    server: z.string(),
    model: z.string(),
    addedTokens: z.number().positive(),
    tools: z.array(z.object({ name: z.string(), description: z.string().optional(), inputSchema: z.unknown() })),
  })
  .transform(({ server, model, addedTokens, tools }): BilledRequest => {
    const definitions = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
    }));
    const request = { messages: [], tools: definitions };
    return {
      id: server,
      source: { repo: server },
      api: 'messages',
      model,
      request,
      inputTokens: addedTokens,
      isToolList: true,
    };
  });

const countedText = z.object({
  /** `tool:page` */
  source: z.string(),
  text: z.string(),
  claudeTo46: z.number().positive(),
  claudeFrom47: z.number().positive(),
});
export type CountedText = z.infer<typeof countedText>;

export const TOKENIZERS = [
  { id: 'claude-to-4.6', label: 'to 4.6', field: 'claudeTo46' },
  { id: 'claude-from-4.7', label: 'from 4.7', field: 'claudeFrom47' },
] as const;

export interface ReferenceData {
  requests: BilledRequest[];
  texts: CountedText[];
}

export interface ModelledRequest {
  row: BilledRequest;
  model: Model;
}

/** The requests whose model is in the catalog. */
export function modelled(requests: BilledRequest[], catalog: Catalog): ModelledRequest[] {
  return requests.flatMap((row) => {
    try {
      return [{ row, model: catalog.model(row.model) }];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

/** Several tools saw each page, so the page is the unit that is held out. */
export function pageOf({ source }: CountedText): string {
  return source.slice(source.indexOf(':') + 1);
}

export function readLines<Row>(path: string, schema: z.ZodType<Row>): Row[] {
  if (!existsSync(path)) throw new UserError(`There is no ${path}. docs/internals/accuracy.md describes the data.`);
  const lines = gunzipSync(readFileSync(path)).toString().trimEnd().split('\n');
  return lines.map((line, index) => {
    const row = schema.safeParse(JSON.parse(line));
    if (row.success) return row.data;
    throw new UserError(`${path}:${index + 1}: ${z.prettifyError(row.error)}`);
  });
}

export function readReferenceData(dir: string): ReferenceData {
  return {
    requests: [
      ...readLines(join(dir, 'billed-requests.jsonl.gz'), billedRequest),
      ...readLines(join(dir, 'gemini-requests.jsonl.gz'), billedRequest),
      ...readLines(join(dir, 'tool-lists', 'tool-lists.jsonl.gz'), toolList),
    ],
    texts: readLines(join(dir, 'claude-text-counts.jsonl.gz'), countedText),
  };
}
