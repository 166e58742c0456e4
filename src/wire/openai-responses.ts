/** OpenAI's Responses API. */
import { type JsonObject, objectIn, objectsIn, textIn } from '../base/json.js';
import type { ModelAnswer, Move, RequestSettings, WrittenAnswer } from './answer.js';
import { type Content, isContent, type Message, type Prompt, sendable, type ToolDefinition } from './message.js';
import {
  type NamesById,
  openAiUsage,
  readAnsweredCall,
  readCall,
  readContent,
  readRole,
  readSettings,
  readTools,
  resultMessage,
} from './openai-parts.js';
import { LenientReader, type Reader } from './reader.js';
import { contextOf, type Usage } from './usage.js';

export const PATH = /\/responses$/;

const STOPS: Record<string, ModelAnswer['stop']> = { content_filter: 'refusal', max_output_tokens: 'output-limit' };

function readItem(item: JsonObject, place: string, reader: Reader, names: NamesById): Message[] {
  switch (item.type ?? 'message') {
    case 'message':
      return [{ role: readRole(item.role), blocks: readContent(item.content, `${place}.content`, reader) }];
    case 'function_call':
    case 'custom_tool_call':
    case 'tool_search_call':
      return [{ role: 'assistant', blocks: [readCall(item, place, reader, names)] }];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [resultMessage(names.get(item.call_id), readContent(item.output, `${place}.output`, reader))];
    case 'tool_search_output':
      return [resultMessage(names.get(item.call_id), [], readTools(item.tools, `${place}.tools`, reader, true))];
    default:
      return reader.leftOut(item, place);
  }
}

export function readRequest(body: JsonObject, reader: Reader): Prompt {
  for (const field of ['previous_response_id', 'conversation', 'prompt']) {
    if (body[field]) reader.note(`request.${field} stands for text that the provider holds, which is left out`);
  }
  const names: NamesById = new Map();
  const instructions = readContent(body.instructions, 'request.instructions', reader);
  const messages: Message[] = instructions.length > 0 ? [{ role: 'system', blocks: instructions }] : [];
  const input =
    typeof body.input === 'string' ? [{ content: body.input }] : (body.input ?? (body.prompt ? [] : undefined));
  const added: ToolDefinition[] = [];
  const items = reader.each(input, 'request.input', (item, place) => {
    if (item.type !== 'additional_tools') return readItem(item, place, reader, names);
    added.push(...readTools(item.tools, `${place}.tools`, reader));
    return [];
  });
  const isCall = (message: Message | undefined): boolean => message?.blocks[0]?.type === 'call';
  for (const message of items) {
    // Consecutive calls were made in parallel, in one turn.
    if (isCall(message) && isCall(messages.at(-1))) messages.at(-1)?.blocks.push(...message.blocks);
    else messages.push(message);
  }
  const { tools, ...settings } = readSettings(body, objectIn(body.text).format, reader);
  return { messages, tools: [...tools, ...added], ...settings };
}

function readStop({ status, incomplete_details: details }: JsonObject, parts: JsonObject[]): ModelAnswer['stop'] {
  if (parts.some(({ type }) => type === 'refusal')) return 'refusal';
  if (status === undefined || status === 'completed') return undefined;
  return STOPS[textIn(objectIn(details).reason)] ?? 'error';
}

export function readAnswer(response: JsonObject): ModelAnswer {
  const native = objectsIn(response.output);
  const reader = new LenientReader(() => {});
  const parts = native.flatMap(({ type, content }) => (type === 'message' ? objectsIn(content) : []));
  const calls = native.filter(({ type }) => type === 'function_call').map((item) => readAnsweredCall(item, reader));
  const { input_tokens: input, output_tokens: output, input_tokens_details: details } = objectIn(response.usage);
  const { cached_tokens: cached, cache_write_tokens: written } = objectIn(details);
  return {
    message: { role: 'assistant', blocks: [...readContent(parts, 'content', reader), ...calls], native },
    usage: openAiUsage({ input, cached, written, output }),
    stop: readStop(response, parts),
  };
}

/** A name such as `mcp__files.read` is that of a tool in a namespace. */
function writeItem(move: Move): JsonObject {
  if (typeof move === 'string') {
    const content = [{ type: 'output_text', text: move, annotations: [] }];
    return { type: 'message', id: 'msg_last', role: 'assistant', content };
  }
  const [name, namespace] = move.name.split('.').reverse();
  const ids = { id: `item_${move.id}`, call_id: `call_${move.id}` };
  if (name === 'tool_search') return { type: 'tool_search_call', ...ids, execution: 'client', arguments: move.args };
  return typeof move.args === 'string'
    ? { type: 'custom_tool_call', ...ids, name, namespace, input: move.args }
    : { type: 'function_call', ...ids, name, namespace, arguments: JSON.stringify(move.args) };
}

export function writeAnswer(move: Move, { model }: JsonObject, given: Usage): WrittenAnswer {
  const item = { ...writeItem(move), status: 'completed' };
  const started = {
    id: `resp_${textIn(writeItem(move).id)}`,
    object: 'response',
    created_at: 1,
    model,
    status: 'in_progress',
    output: [],
  };
  const usage = {
    input_tokens: contextOf(given),
    input_tokens_details: { cached_tokens: given.cacheRead, cache_write_tokens: given.cacheWrite },
    output_tokens: given.output,
    total_tokens: contextOf(given) + given.output,
  };
  const whole = { ...started, status: 'completed', output: [item], usage };
  return {
    whole,
    events: [
      { type: 'response.created', response: started },
      { type: 'response.output_item.added', output_index: 0, item },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: whole },
    ],
  };
}

function writeContent(content: Content[]): JsonObject[] {
  return sendable(content).map((item) =>
    item.type === 'text'
      ? { type: 'input_text', text: item.text }
      : { type: 'input_image', image_url: `data:${item.mimeType};base64,${item.data}`, detail: 'auto' },
  );
}

function writeMessage({ role, blocks, native }: Message): JsonObject[] {
  if (native) return objectsIn(native);
  const results = blocks.filter((block) => block.type === 'result');
  if (results.length === 0) return [{ role, content: writeContent(blocks.filter(isContent)) }];
  return results.map(({ id, content }) => ({
    type: 'function_call_output',
    call_id: id,
    output: writeContent(content),
  }));
}

export function writeRequest({ messages, tools }: Prompt, { model, maxOutputTokens }: RequestSettings): JsonObject {
  // Without `strict: false`, the API would make every optional argument a required one.
  const functions = tools.map(({ name, description, input_schema: parameters }) => ({
    type: 'function',
    name,
    description,
    parameters,
    strict: false,
  }));
  return {
    model,
    max_output_tokens: maxOutputTokens,
    // The provider keeps nothing, and its reasoning comes back encrypted, to be sent again with the history.
    store: false,
    tools: functions.length > 0 ? functions : undefined,
    input: messages.flatMap(writeMessage),
  };
}
