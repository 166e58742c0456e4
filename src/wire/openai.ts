/** Reads the body of a request to OpenAI's Chat Completions or Responses API. */

import type { Media, Message, Prompt, Tool, ToolCall } from '../analysis/billing/prompt.js';
import { isObject, type JsonObject } from '../base/json.js';
import { contentAt, eachAt, imageAt, leftOut, type Note, optionalObject, optionalText, textAt } from './fields.js';

/** Chat nests a thing's fields under the name of its type, and Responses does not. */
function unnested(item: JsonObject): JsonObject {
  const inner = item[optionalText(item.type) ?? 'function'];
  return isObject(inner) ? inner : item;
}

function readContent(value: unknown, place: string, note: Note): Media[] {
  return contentAt<Media>(value, place, (part, at) => {
    if (part.type === 'image_url' || part.type === 'input_image') {
      const { url, image_url, detail } = unnested(part);
      return [imageAt(url ?? image_url, detail, at, note)];
    }
    const text = optionalText(part.text ?? part.refusal);
    return text === undefined ? leftOut(part, at, note) : [{ type: 'text', text }];
  });
}

function readTools(value: unknown, place: string, note: Note): Tool[] {
  return eachAt<Tool>(value ?? [], place, (entry, at) => {
    if (entry.type === 'namespace') return readTools(entry.tools, `${at}.tools`, note);
    if (entry.type !== undefined && entry.type !== 'function' && entry.type !== 'custom')
      return leftOut(entry, at, note);
    const { name, description, parameters, strict } = unnested(entry);
    const input_schema = optionalObject(parameters);
    return [
      {
        name: textAt(name, `${at}.name`),
        description: optionalText(description),
        input_schema,
        strict: strict === true,
      },
    ];
  });
}

function readChoice(choice: unknown): Prompt['toolChoice'] {
  const { name, mode } = unnested(optionalObject(choice));
  if (typeof name === 'string') return { name };
  if ((mode ?? choice) === 'required') return 'any';
  return choice === 'none' ? 'none' : 'auto';
}

function readSettings(body: JsonObject, format: unknown, note: Note): Omit<Prompt, 'messages'> {
  const { name, description, schema } = unnested(optionalObject(format));
  return {
    tools: [...readTools(body.tools, 'request.tools', note), ...readTools(body.functions, 'request.functions', note)],
    toolChoice: readChoice(body.tool_choice ?? body.function_call),
    serialCalls: body.parallel_tool_calls === false,
    outputSchema: schema ? { name: optionalText(name), description: optionalText(description), schema } : undefined,
  };
}

function readRole(role: unknown): Message['role'] {
  if (role === 'system' || role === 'developer') return 'system';
  return role === 'assistant' ? role : 'user';
}

/** A result names its call by id, and the model is shown the tool's name in its place. */
type NamesById = Map<unknown, string>;

function readCall(item: JsonObject, id: unknown, place: string, names: NamesById): ToolCall {
  const fields = unnested(item);
  const name = textAt(fields.name, `${place}.name`);
  names.set(id, name);
  return { type: 'call', name, args: fields.arguments ?? fields.input ?? '' };
}

function resultMessage(name: string | undefined, content: Media[]): Message {
  return { role: 'user', blocks: [{ type: 'result', name: name ?? '', content }] };
}

export function readChatRequest(body: JsonObject, note: Note): Prompt {
  const names: NamesById = new Map();
  const messages = eachAt<Message>(body.messages, 'request.messages', (message, place) => {
    const content = readContent(message.content ?? message.refusal, `${place}.content`, note);
    const name = optionalText(message.name);
    if (message.role === 'tool' || message.role === 'function') {
      return [resultMessage(names.get(message.tool_call_id) ?? name, content)];
    }
    const listed = message.tool_calls ?? (message.function_call ? [message.function_call] : []);
    const calls = eachAt(listed, `${place}.tool_calls`, (call, at) => [readCall(call, call.id, at, names)]);
    const said: Message[] =
      content.length > 0 || calls.length === 0 ? [{ role: readRole(message.role), name, blocks: content }] : [];
    return calls.length > 0 ? [...said, { role: 'assistant', blocks: calls }] : said;
  });
  return { messages, ...readSettings(body, body.response_format, note) };
}

function readItem(item: JsonObject, place: string, names: NamesById, note: Note): Message[] {
  switch (item.type ?? 'message') {
    case 'message':
      return [{ role: readRole(item.role), blocks: readContent(item.content, `${place}.content`, note) }];
    case 'function_call':
    case 'custom_tool_call':
      return [{ role: 'assistant', blocks: [readCall(item, item.call_id, place, names)] }];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [resultMessage(names.get(item.call_id), readContent(item.output, `${place}.output`, note))];
    default:
      return leftOut(item, place, note);
  }
}

export function readResponsesRequest(body: JsonObject, note: Note): Prompt {
  for (const field of ['previous_response_id', 'conversation', 'prompt']) {
    if (body[field]) note(`request.${field} stands for text that the provider holds, which is left out`);
  }
  const names: NamesById = new Map();
  const instructions = readContent(body.instructions, 'request.instructions', note);
  const messages: Message[] = instructions.length > 0 ? [{ role: 'system', blocks: instructions }] : [];
  const input =
    typeof body.input === 'string' ? [{ content: body.input }] : (body.input ?? (body.prompt ? [] : undefined));
  const isCall = (message: Message | undefined): boolean => message?.blocks[0]?.type === 'call';
  for (const message of eachAt(input, 'request.input', (item, place) => readItem(item, place, names, note))) {
    // Consecutive calls were made in parallel, in one turn.
    if (isCall(message) && isCall(messages.at(-1))) messages.at(-1)?.blocks.push(...message.blocks);
    else messages.push(message);
  }
  return { messages, ...readSettings(body, optionalObject(body.text).format, note) };
}
