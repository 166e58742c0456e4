/** Anthropic's Messages API. */

import Anthropic from '@anthropic-ai/sdk';
import { objectIn, objectsIn, textIn } from '../../../base/json.js';
import type { Content } from '../../../recording/call.js';
import { anthropicUsage } from '../../../wire/usage.js';
import { type Access, clientOptions, type Entry, MAX_OUTPUT_TOKENS, type Provider, shown } from './provider.js';

type Message = Anthropic.MessageParam & { content: Anthropic.ContentBlockParam[] };

const BREAKPOINT = { cache_control: { type: 'ephemeral' } } as const;

function blocksOf(content: Content[]): (Anthropic.TextBlockParam | Anthropic.ImageBlockParam)[] {
  return shown(content).map((piece) =>
    'text' in piece
      ? { type: 'text', text: piece.text }
      : { type: 'image', source: { type: 'base64', media_type: piece.mimeType, data: piece.data } },
  );
}

function messageOf(entry: Entry): Message {
  if ('user' in entry) return { role: 'user', content: blocksOf(entry.user) };
  if ('answer' in entry) {
    const content = entry.answer.message as Anthropic.ContentBlockParam[];
    return { role: 'assistant', content: content.length > 0 ? content : blocksOf([]) };
  }
  const content = entry.results.map(({ id, reply, isError }): Anthropic.ToolResultBlockParam => {
    // The API takes only text in a result that is an error.
    const blocks = blocksOf(isError ? reply.filter(({ type }) => type === 'text') : reply);
    return { type: 'tool_result', tool_use_id: id, content: blocks, is_error: isError };
  });
  return { role: 'user', content };
}

export function anthropicProvider(access: Access): Provider {
  const client = new Anthropic(clientOptions(access));
  return async ({ system, tools, history, cache }, signal) => {
    const messages = history.map(messageOf);
    // One moving breakpoint caches all before it: the tools, the system prompt and the history.
    if (cache) Object.assign(messages.at(-1)?.content.at(-1) ?? {}, BREAKPOINT);
    const body = {
      model: access.model,
      max_tokens: MAX_OUTPUT_TOKENS,
      system: system || undefined,
      tools: tools.length > 0 ? (tools as Anthropic.Tool[]) : undefined,
      messages,
    };
    const response = objectIn(await client.messages.create(body, { signal }));
    const blocks = objectsIn(response.content).filter((block) => block.type !== 'text' || textIn(block.text).trim());
    const joined = (field: string): string => blocks.map((block) => textIn(block[field])).join('');
    return {
      message: blocks,
      text: joined('text'),
      reasoning: joined('thinking'),
      calls: blocks
        .filter(({ type }) => type === 'tool_use')
        .map(({ id, name, input }) => ({ id: textIn(id), name: textIn(name), args: input })),
      usage: anthropicUsage(response.usage),
    };
  };
}
