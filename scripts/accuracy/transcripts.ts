/**
 * How well the growth of the context from one turn to the next is predicted in real Claude Code runs with browser
 * tools. Nothing is fitted to these.
 */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageTokens } from '../../src/analysis/billing/prompt.js';
import { readRequest } from '../../src/analysis/billing/request.js';
import type { Catalog } from '../../src/spec/catalog/catalog.js';
import { readLines } from './data.js';
import { type Miss, relativeError } from './measure.js';

const usage = z.object({
  input_tokens: z.number(),
  cache_creation_input_tokens: z.number(),
  cache_read_input_tokens: z.number(),
});
const message = z.object({
  id: z.string().optional(),
  model: z.string().optional(),
  role: z.string(),
  content: z.unknown(),
  usage: usage.optional(),
});
type Message = z.infer<typeof message>;

const contextOf = (tokens: z.infer<typeof usage>): number => Object.values(tokens).reduce((sum, part) => sum + part);

function runMisses(messages: Message[], catalog: Catalog): Miss[] {
  const turns: Message[][] = [];
  for (const next of messages) {
    if (next.usage && next.id !== turns.at(-1)?.[0]?.id) turns.push([]);
    turns.at(-1)?.push(next);
  }
  return turns.flatMap((turn, index) => {
    const [first] = turn;
    const after = turns[index + 1]?.[0]?.usage;
    // A transcript does not hold the definitions that a tool search loads.
    if (!first?.usage || !first.model || !after || JSON.stringify(turn).includes('"tool_reference"')) return [];
    const endpoint = { model: catalog.model(first.model), api: 'messages' } as const;
    const added = readRequest('messages', { messages: turn }).messages;
    const estimate = added.reduce((sum, one) => sum + messageTokens(one, endpoint), 0);
    const error = relativeError(estimate, contextOf(after) - contextOf(first.usage));
    return [{ row: `Claude Code turns, ${first.model.replace(/-\d{8}$/, '')}`, error }];
  });
}

export function transcriptMisses(dir: string, catalog: Catalog): Miss[] {
  const folder = join(dir, 'transcripts');
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.jsonl.gz')) : [];
  return files.flatMap((name) => {
    const lines = readLines(join(folder, name), z.object({ message: message.optional() }));
    return runMisses(
      lines.flatMap((line) => line.message ?? []),
      catalog,
    );
  });
}
