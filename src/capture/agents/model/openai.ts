/** OpenAI's Chat Completions API, which is the one that gateways copy. */

import OpenAI from 'openai';
import { jsonIn, objectIn, objectsIn, textIn } from '../../../base/json.js';
import { openAiUsage } from '../../../wire/usage.js';
import {
  type Access,
  clientOptions,
  type Entry,
  MAX_OUTPUT_TOKENS,
  type Provider,
  type Shown,
  shown,
} from './provider.js';

type Message = OpenAI.ChatCompletionMessageParam;

function textOf(pieces: Shown[]): string {
  return pieces.map((piece) => ('text' in piece ? piece.text : '(a picture, which follows)')).join('\n');
}

function userMessage(pieces: Shown[]): Message {
  if (pieces.every((piece) => 'text' in piece)) return { role: 'user', content: textOf(pieces) };
  const content = pieces.map(
    (piece): OpenAI.ChatCompletionContentPart =>
      'text' in piece
        ? { type: 'text', text: piece.text }
        : { type: 'image_url', image_url: { url: `data:${piece.mimeType};base64,${piece.data}` } },
  );
  return { role: 'user', content };
}

function messagesOf(entry: Entry): Message[] {
  if ('user' in entry) return [userMessage(shown(entry.user))];
  if ('answer' in entry) return [entry.answer.message as Message];
  // A tool's message cannot hold a picture, so pictures follow as the user's.
  const pictures = entry.results.flatMap(({ reply }) => shown(reply)).filter((piece) => 'data' in piece);
  return [
    ...entry.results.map(
      ({ id, reply }): Message => ({ role: 'tool', tool_call_id: id, content: textOf(shown(reply)) }),
    ),
    ...(pictures.length > 0 ? [userMessage(pictures)] : []),
  ];
}

export function openAiProvider(access: Access): Provider {
  const client = new OpenAI(clientOptions(access));
  return async ({ system, tools, history }, signal) => {
    const functions = tools.map(({ name, description, input_schema }) => ({
      type: 'function' as const,
      function: { name, description, parameters: input_schema },
    }));
    const body = {
      model: access.model,
      max_completion_tokens: MAX_OUTPUT_TOKENS,
      tools: functions.length > 0 ? functions : undefined,
      messages: [...(system ? [{ role: 'system' as const, content: system }] : []), ...history.flatMap(messagesOf)],
    };
    const response = objectIn(await client.chat.completions.create(body, { signal }));
    const message = objectIn(objectsIn(response.choices)[0]?.message);
    const calls = objectsIn(message.tool_calls);
    const usage = objectIn(response.usage);
    const details = objectIn(usage.prompt_tokens_details);
    const text = textIn(message.content) || textIn(message.refusal);
    return {
      // A gateway may add fields, such as signed reasoning, that it needs to see again.
      message: calls.length > 0 ? message : { role: 'assistant', content: text },
      text,
      reasoning: '',
      calls: calls.map((call) => {
        const { name, arguments: written } = objectIn(call.function);
        const args = typeof written === 'string' ? (jsonIn(written.trim() || '{}') ?? written) : written;
        return { id: textIn(call.id), name: textIn(name), args };
      }),
      usage: openAiUsage({
        input: usage.prompt_tokens,
        cached: details.cached_tokens,
        written: details.cache_write_tokens,
        output: usage.completion_tokens,
      }),
    };
  };
}
