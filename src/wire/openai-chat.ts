/** OpenAI's Chat Completions API, which is the one that gateways copy. */
import { type JsonObject, objectIn, objectsIn, textIn } from '../base/json.js';
import type { ModelAnswer, Move, RequestSettings, WrittenAnswer } from './answer.js';
import { type Content, isContent, type Message, type Prompt, sendable, textOf } from './message.js';
import {
  type NamesById,
  openAiUsage,
  readAnsweredCall,
  readCall,
  readContent,
  readRole,
  readSettings,
  resultMessage,
} from './openai-parts.js';
import { LenientReader, optionalText, type Reader } from './reader.js';
import { contextOf, type Usage } from './usage.js';

export const PATH = /\/chat\/completions$/;

const STOPS: Record<string, ModelAnswer['stop']> = {
  content_filter: 'refusal',
  length: 'output-limit',
  error: 'error',
};

export function readRequest(body: JsonObject, reader: Reader): Prompt {
  const names: NamesById = new Map();
  const messages = reader.each<Message>(body.messages, 'request.messages', (message, place) => {
    const content = readContent(message.content ?? message.refusal, `${place}.content`, reader);
    const name = optionalText(message.name);
    if (message.role === 'tool' || message.role === 'function')
      return [resultMessage(names.get(message.tool_call_id) ?? name, content)];
    const listed = message.tool_calls ?? (message.function_call ? [message.function_call] : []);
    const calls = reader.each(listed, `${place}.tool_calls`, (call, at) => [readCall(call, at, reader, names)]);
    const said: Message[] =
      content.length > 0 || calls.length === 0 ? [{ role: readRole(message.role), name, blocks: content }] : [];
    return calls.length > 0 ? [...said, { role: 'assistant', blocks: calls }] : said;
  });
  return { messages, ...readSettings(body, body.response_format, reader) };
}

export function readAnswer(response: JsonObject): ModelAnswer {
  const [choice = {}] = objectsIn(response.choices);
  const message = objectIn(choice.message);
  const reader = new LenientReader(() => {});
  const content = readContent(message.content || message.refusal, 'content', reader);
  const calls = objectsIn(message.tool_calls).map((written) => readAnsweredCall(written, reader));
  // A gateway may add fields, such as signed reasoning, that it needs to see again.
  const native = calls.length > 0 ? message : { role: 'assistant', content: textOf(content) };
  const { prompt_tokens: input, completion_tokens: output, prompt_tokens_details: details } = objectIn(response.usage);
  const { cached_tokens: cached, cache_write_tokens: written } = objectIn(details);
  const usage = openAiUsage({ input, cached, written, output });
  const stop = message.refusal ? 'refusal' : STOPS[textIn(choice.finish_reason)];
  return { message: { role: 'assistant', blocks: [...content, ...calls], native }, usage, stop };
}

export function writeAnswer(move: Move, { model }: JsonObject, given: Usage): WrittenAnswer {
  const calls = [move].flatMap((call) =>
    typeof call === 'string'
      ? []
      : {
          index: 0,
          id: `call_${call.id}`,
          type: 'function',
          function: { name: call.name, arguments: JSON.stringify(call.args) },
        },
  );
  const message = {
    role: 'assistant',
    ...(calls.length > 0 ? { content: null, tool_calls: calls } : { content: move }),
  };
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
  const usage = {
    prompt_tokens: contextOf(given),
    prompt_tokens_details: { cached_tokens: given.cacheRead, cache_write_tokens: given.cacheWrite },
    completion_tokens: given.output,
    total_tokens: contextOf(given) + given.output,
  };
  const chunk = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model };
  return {
    whole: { ...chunk, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      '[DONE]',
    ],
  };
}

function writeText(content: Content[]): string {
  return sendable(content)
    .map((item) => (item.type === 'text' ? item.text : '(a picture, which follows)'))
    .join('\n');
}

function writeContent(role: Message['role'], content: Content[]): JsonObject {
  if (sendable(content).every(({ type }) => type === 'text')) return { role, content: writeText(content) };
  const parts = sendable(content).map((item) =>
    item.type === 'text'
      ? { type: 'text', text: item.text }
      : { type: 'image_url', image_url: { url: `data:${item.mimeType};base64,${item.data}` } },
  );
  return { role, content: parts };
}

function writeMessage({ role, blocks, native }: Message): unknown[] {
  if (native) return [native];
  const results = blocks.filter((block) => block.type === 'result');
  if (results.length === 0) return [writeContent(role, blocks.filter(isContent))];
  // A tool's message cannot hold a picture, so pictures follow in a message from the user.
  const pictures = results.flatMap(({ content }) => sendable(content)).filter(({ type }) => type === 'image');
  return [
    ...results.map(({ id, content }) => ({ role: 'tool', tool_call_id: id, content: writeText(content) })),
    ...(pictures.length > 0 ? [writeContent('user', pictures)] : []),
  ];
}

export function writeRequest({ messages, tools }: Prompt, { model, maxOutputTokens }: RequestSettings): JsonObject {
  const functions = tools.map(({ name, description, input_schema: parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  return {
    model,
    max_completion_tokens: maxOutputTokens,
    tools: functions.length > 0 ? functions : undefined,
    messages: messages.flatMap(writeMessage),
  };
}
