/** Reads the body of a request to Anthropic's Messages API. */

import { type Block, jsonTool, type Media, type Message, type Prompt, type Tool } from '../analysis/billing/prompt.js';
import { type JsonObject, spacedJson } from '../base/json.js';
import {
  contentAt,
  eachAt,
  imageAt,
  leftOut,
  type Note,
  objectAt,
  optionalObject,
  optionalText,
  textAt,
} from './fields.js';

function readTool(tool: JsonObject, place: string, note: Note): Tool[] {
  if (tool.input_schema === undefined) return leftOut(tool, place, note);
  const input_schema = objectAt(tool.input_schema, `${place}.input_schema`);
  const examples = tool.input_examples === undefined ? undefined : spacedJson(tool.input_examples);
  const description = examples
    ? `${optionalText(tool.description) ?? ''}\n${examples}`
    : optionalText(tool.description);
  return [{ name: textAt(tool.name, `${place}.name`), description, input_schema, strict: tool.strict === true }];
}

function readMedia(block: JsonObject, place: string, note: Note): Media[] {
  const source = optionalObject(block.source);
  const inner = (value: unknown, field: string): Media[] =>
    contentAt(value, `${place}.${field}`, (part, at) => readMedia(part, at, note));
  const labels = (): Media[] =>
    [block.title, block.context, block.source].flatMap((label) => inner(optionalText(label), 'title'));
  if (block.type === 'text') return [{ type: 'text', text: textAt(block.text, `${place}.text`) }];
  if (block.type === 'image') return [imageAt(source.data, undefined, place, note)];
  if (block.type === 'search_result') return [...labels(), ...inner(block.content, 'content')];
  if (block.type === 'document' && source.type === 'text') return [...labels(), ...inner(source.data, 'source.data')];
  if (block.type === 'document' && source.type === 'content')
    return [...labels(), ...inner(source.content, 'source.content')];
  return leftOut(block, place, note);
}

interface Reader {
  note: Note;
  /** Tools with `defer_loading`, which enter the prompt where a result refers to them. */
  deferred: Map<unknown, Tool>;
  /** The API drops the thinking of turns before the user's latest question. */
  keepsThinking: boolean;
}

function readResult(block: JsonObject, place: string, { note, deferred }: Reader): Block {
  const content = contentAt<Media>(block.content, `${place}.content`, (part, at) => {
    if (part.type !== 'tool_reference') return readMedia(part, at, note);
    const tool = deferred.get(part.tool_name);
    return tool ? [{ type: 'text', text: jsonTool(tool) }] : [];
  });
  return { type: 'result', name: '', content, isError: block.is_error === true };
}

function readBlock(block: JsonObject, place: string, reader: Reader): Block[] {
  switch (block.type) {
    case 'tool_use':
    case 'server_tool_use':
    case 'mcp_tool_use':
      return [{ type: 'call', name: textAt(block.name, `${place}.name`), args: block.input ?? {} }];
    case 'tool_result':
    case 'mcp_tool_result':
      return [readResult(block, place, reader)];
    case 'thinking':
      return reader.keepsThinking ? [{ type: 'text', text: textAt(block.thinking, `${place}.thinking`) }] : [];
    default:
      return readMedia(block, place, reader.note);
  }
}

function isQuestion({ role, content }: JsonObject): boolean {
  return (
    role === 'user' &&
    !(Array.isArray(content) && content.some((block) => optionalObject(block).type === 'tool_result'))
  );
}

function readMessages(body: JsonObject, deferred: Reader['deferred'], note: Note): Message[] {
  const listed = eachAt(body.messages, 'request.messages', (message, place) => [{ message, place }]);
  const lastQuestion = listed.findLastIndex(({ message }) => isQuestion(message));
  const system = contentAt(body.system, 'request.system', (block, place) => readMedia(block, place, note));
  const messages: Message[] = system.length > 0 ? [{ role: 'system', blocks: system }] : [];
  for (const [index, { message, place }] of listed.entries()) {
    const reader = { note, deferred, keepsThinking: index > lastQuestion };
    const blocks = contentAt(message.content, `${place}.content`, (block, at) => readBlock(block, at, reader));
    const role = message.role === 'assistant' || message.role === 'system' ? message.role : 'user';
    const previous = messages.at(-1);
    // The API joins consecutive messages of one role into one turn.
    if (previous?.role === role) previous.blocks.push(...blocks);
    else messages.push({ role, blocks });
  }
  return messages;
}

function readChoice({ type, name }: JsonObject): Prompt['toolChoice'] {
  if (type === 'tool') return { name: textAt(name, 'request.tool_choice.name') };
  return type === 'any' || type === 'none' ? type : 'auto';
}

export function readMessagesRequest(body: JsonObject, note: Note): Prompt {
  const deferred = new Map<unknown, Tool>();
  const tools = eachAt(body.tools ?? [], 'request.tools', (entry, place) => {
    const read = readTool(entry, place, note);
    if (entry.defer_loading !== true) return read;
    for (const tool of read) deferred.set(tool.name, tool);
    return [];
  });
  const choice = optionalObject(body.tool_choice);
  const { schema } = optionalObject(optionalObject(body.output_config).format ?? body.output_format);
  const thinking = optionalObject(body.thinking).type;
  return {
    messages: readMessages(body, deferred, note),
    tools,
    toolChoice: readChoice(choice),
    serialCalls: choice.disable_parallel_tool_use === true,
    outputSchema: schema === undefined ? undefined : { schema },
    thinking: thinking === 'enabled' || thinking === 'adaptive' ? thinking : undefined,
  };
}
