/** Anthropic's Messages API. */
import { countIn, type JsonObject, objectIn, objectsIn, spacedJson, textIn } from '../base/json.js';
import type { ModelAnswer, Move, RequestSettings, WrittenAnswer } from './answer.js';
import {
  appendBlocks,
  type Content,
  isContent,
  type Message,
  type MessageBlock,
  type Prompt,
  sendable,
  textContent,
  textOf,
  type ToolDefinition,
} from './message.js';
import { LenientReader, optionalText, type Reader } from './reader.js';
import type { Usage } from './usage.js';

export const PATH = /\/messages$/;

const STOPS: Record<string, ModelAnswer['stop']> = {
  refusal: 'refusal',
  max_tokens: 'output-limit',
  model_context_window_exceeded: 'context-limit',
};

/** Tools with `defer_loading`, by name. They enter the prompt where a result refers to them. */
type Deferred = Map<unknown, ToolDefinition>;

function readTool(tool: JsonObject, place: string, reader: Reader): ToolDefinition[] {
  if (tool.input_schema === undefined) return reader.leftOut(tool, place);
  const input_schema = reader.object(tool.input_schema, `${place}.input_schema`);
  const examples = tool.input_examples === undefined ? undefined : spacedJson(tool.input_examples);
  const description = examples ? `${textIn(tool.description)}\n${examples}` : optionalText(tool.description);
  return [{ name: reader.text(tool.name, `${place}.name`), description, input_schema, strict: tool.strict === true }];
}

function readPart(block: JsonObject, place: string, reader: Reader): Content[] {
  const source = objectIn(block.source);
  const withLabels = (value: unknown, field: string): Content[] => [
    ...[block.title, block.context, block.source].flatMap((label) => textContent(textIn(label))),
    ...reader.content(value, `${place}.${field}`, (part, at) => readPart(part, at, reader)),
  ];
  if (block.type === 'text') return [{ type: 'text', text: reader.text(block.text, `${place}.text`) }];
  if (block.type === 'image') return reader.image(source.data, place);
  if (block.type === 'search_result') return withLabels(block.content, 'content');
  if (block.type === 'document' && source.type === 'text') return withLabels(source.data, 'source.data');
  if (block.type === 'document' && source.type === 'content') return withLabels(source.content, 'source.content');
  reader.leftOut(block, place);
  if (source.type !== 'base64') return [];
  const bytes = Buffer.byteLength(textIn(source.data), 'base64');
  return [{ type: 'binary', mimeType: textIn(source.media_type), bytes }];
}

export function readBlock(block: JsonObject, place: string, reader: Reader, deferred?: Deferred): MessageBlock[] {
  switch (block.type) {
    case 'tool_use':
    case 'server_tool_use':
    case 'mcp_tool_use':
      return [
        { type: 'call', id: textIn(block.id), name: reader.text(block.name, `${place}.name`), args: block.input ?? {} },
      ];
    case 'tool_result':
    case 'mcp_tool_result': {
      const content = reader.content(block.content, `${place}.content`, (part, at) =>
        part.type === 'tool_reference' && deferred ? [] : readPart(part, at, reader),
      );
      const loaded = objectsIn(block.content).flatMap((part) => deferred?.get(part.tool_name) ?? []);
      const tools = loaded.length > 0 ? loaded : undefined;
      return [
        { type: 'result', id: textIn(block.tool_use_id), name: '', content, isError: block.is_error === true, tools },
      ];
    }
    case 'thinking':
      return [{ type: 'text', text: reader.text(block.thinking, `${place}.thinking`), thinking: true }];
    default:
      return readPart(block, place, reader);
  }
}

function isQuestion({ role, content }: JsonObject): boolean {
  return role === 'user' && !objectsIn(content).some(({ type }) => type === 'tool_result');
}

function readMessages(body: JsonObject, reader: Reader, deferred: Deferred): Message[] {
  const listed = reader.each(body.messages, 'request.messages', (message, place) => [{ message, place }]);
  const lastQuestion = listed.findLastIndex(({ message }) => isQuestion(message));
  const system = reader.content(body.system, 'request.system', (block, place) => readPart(block, place, reader));
  const messages: Message[] = system.length > 0 ? [{ role: 'system', blocks: system }] : [];
  for (const [index, { message, place }] of listed.entries()) {
    // For older models, the API drops the thinking of turns before the user's latest question.
    const blocks = reader.content(message.content, `${place}.content`, (block, at) =>
      block.type === 'thinking' && index <= lastQuestion && !reader.keepsThinking
        ? []
        : readBlock(block, at, reader, deferred),
    );
    appendBlocks(messages, message.role === 'assistant' || message.role === 'system' ? message.role : 'user', blocks);
  }
  return messages;
}

function readChoice({ type, name }: JsonObject, reader: Reader): Prompt['toolChoice'] {
  if (type === 'tool') return { name: reader.text(name, 'request.tool_choice.name') };
  return type === 'any' || type === 'none' ? type : 'auto';
}

function readCacheMarks(body: JsonObject): Prompt['cacheMarks'] {
  const blocks = objectsIn(body.messages).flatMap(({ content }) => objectsIn(content));
  return [body, ...objectsIn(body.tools), ...objectsIn(body.system), ...blocks]
    .filter(({ cache_control: mark }) => mark)
    .map(({ cache_control: mark }) => (objectIn(mark).ttl === '1h' ? '1h' : '5m'));
}

export function readRequest(body: JsonObject, reader: Reader): Prompt {
  const deferred: Deferred = new Map();
  const tools = reader.each(body.tools ?? [], 'request.tools', (entry, place) => {
    const read = readTool(entry, place, reader);
    if (entry.defer_loading !== true) return read;
    for (const tool of read) deferred.set(tool.name, tool);
    return [];
  });
  const choice = objectIn(body.tool_choice);
  const { schema } = objectIn(objectIn(body.output_config).format ?? body.output_format);
  const thinking = objectIn(body.thinking).type;
  return {
    messages: readMessages(body, reader, deferred),
    tools,
    toolChoice: readChoice(choice, reader),
    serialCalls: choice.disable_parallel_tool_use === true,
    outputSchema: schema === undefined ? undefined : { schema },
    thinking: thinking === 'enabled' || thinking === 'adaptive' ? thinking : undefined,
    cacheMarks: readCacheMarks(body),
  };
}

export function readUsage(reported: unknown): Usage {
  const usage = objectIn(reported);
  const cacheWrite = countIn(usage.cache_creation_input_tokens);
  return {
    input: countIn(usage.input_tokens),
    cacheWrite,
    cacheWrite1h: Math.min(cacheWrite, countIn(objectIn(usage.cache_creation).ephemeral_1h_input_tokens)),
    cacheRead: countIn(usage.cache_read_input_tokens),
    output: countIn(usage.output_tokens),
  };
}

export function readAnswer(response: JsonObject): ModelAnswer {
  const native = objectsIn(response.content).filter((block) => block.type !== 'text' || textIn(block.text).trim());
  const blocks = native.flatMap((block) => readBlock(block, 'content', new LenientReader(() => {})));
  const stop = STOPS[textIn(response.stop_reason)];
  return { message: { role: 'assistant', blocks, native }, usage: readUsage(response.usage), stop };
}

export function writeAnswer(move: Move, { model }: JsonObject, given: Usage): WrittenAnswer {
  const [block, empty, delta] =
    typeof move === 'string'
      ? [{ type: 'text', text: move }, { text: '' }, { type: 'text_delta', text: move }]
      : [
          { type: 'tool_use', id: `toolu_${move.id}`, name: move.name, input: move.args },
          { input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(move.args) },
        ];
  const ending = { stop_reason: typeof move === 'string' ? 'end_turn' : 'tool_use', stop_sequence: null };
  const usage = {
    input_tokens: given.input,
    cache_creation_input_tokens: given.cacheWrite,
    cache_read_input_tokens: given.cacheRead,
    output_tokens: given.output,
  };
  const id = `msg_${typeof move === 'string' ? 'last' : move.id}`;
  const message = { id, type: 'message', role: 'assistant', model, content: [], stop_reason: null, usage };
  return {
    whole: { ...message, content: [block], ...ending },
    events: [
      { type: 'message_start', message: { ...message, usage: { ...usage, output_tokens: 1 } } },
      { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: ending, usage },
      { type: 'message_stop' },
    ],
  };
}

function writeContent(content: Content[]): JsonObject[] {
  return sendable(content).map((item) =>
    item.type === 'text'
      ? { type: 'text', text: item.text }
      : { type: 'image', source: { type: 'base64', media_type: item.mimeType, data: item.data } },
  );
}

function writeBlocks({ blocks, native }: Message): JsonObject[] {
  if (objectsIn(native).length > 0) return objectsIn(native);
  const results = blocks.filter((block) => block.type === 'result');
  if (results.length === 0) return writeContent(blocks.filter(isContent));
  return results.map(({ id, content, isError }) => ({
    type: 'tool_result',
    tool_use_id: id,
    // The API takes only text in a result that is an error.
    content: writeContent(isError ? content.filter(({ type }) => type === 'text') : content),
    is_error: isError,
  }));
}

export function writeRequest(
  { messages, tools }: Prompt,
  { model, maxOutputTokens, cache }: RequestSettings,
): JsonObject {
  const system = messages.find(({ role }) => role === 'system');
  const written = messages
    .filter((message) => message !== system)
    .map((message) => ({ role: message.role, content: writeBlocks(message) }));
  // One moving breakpoint caches everything before it: the tools, the system prompt and the history.
  if (cache) Object.assign(written.at(-1)?.content.at(-1) ?? {}, { cache_control: { type: 'ephemeral' } });
  return {
    model,
    max_tokens: maxOutputTokens,
    system: system && textOf(system.blocks),
    tools: tools.length > 0 ? tools : undefined,
    messages: written,
  };
}
