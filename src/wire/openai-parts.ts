/** What OpenAI's Chat Completions and Responses APIs have in common. */
import { countIn, isObject, type JsonObject, objectIn } from '../base/json.js';
import type { Content, Message, Prompt, ToolCall, ToolDefinition } from './message.js';
import { optionalText, type Reader } from './reader.js';
import type { Usage } from './usage.js';

/** Chat nests a thing's fields under the name of its type, and Responses does not. */
function unnested(item: JsonObject): JsonObject {
  const inner = item[optionalText(item.type) ?? 'function'];
  return isObject(inner) ? inner : item;
}

export function readContent(value: unknown, place: string, reader: Reader): Content[] {
  return reader.content<Content>(value, place, (part, at) => {
    if (part.type === 'image_url' || part.type === 'input_image') {
      const { url, image_url, detail } = unnested(part);
      return reader.image(url ?? image_url, at, optionalText(detail));
    }
    const text = optionalText(part.text ?? part.refusal);
    return text === undefined ? reader.leftOut(part, at) : [{ type: 'text', text }];
  });
}

function readTools(value: unknown, place: string, reader: Reader): ToolDefinition[] {
  return reader.each<ToolDefinition>(value ?? [], place, (entry, at) => {
    if (entry.type === 'namespace') return readTools(entry.tools, `${at}.tools`, reader);
    if (entry.type !== undefined && entry.type !== 'function' && entry.type !== 'custom')
      return reader.leftOut(entry, at);
    const { name, description, parameters, strict } = unnested(entry);
    const fields = { description: optionalText(description), input_schema: objectIn(parameters) };
    return [{ name: reader.text(name, `${at}.name`), ...fields, strict: strict === true }];
  });
}

function readChoice(choice: unknown): Prompt['toolChoice'] {
  const { name, mode } = unnested(objectIn(choice));
  if (typeof name === 'string') return { name };
  if ((mode ?? choice) === 'required') return 'any';
  return choice === 'none' ? 'none' : 'auto';
}

export function readSettings(body: JsonObject, format: unknown, reader: Reader): Omit<Prompt, 'messages'> {
  const { name, description, schema } = unnested(objectIn(format));
  return {
    tools: ['tools', 'functions'].flatMap((field) => readTools(body[field], `request.${field}`, reader)),
    toolChoice: readChoice(body.tool_choice ?? body.function_call),
    serialCalls: body.parallel_tool_calls === false,
    outputSchema: schema ? { name: optionalText(name), description: optionalText(description), schema } : undefined,
  };
}

export function readRole(role: unknown): Message['role'] {
  if (role === 'system' || role === 'developer') return 'system';
  return role === 'assistant' ? role : 'user';
}

/** A result names its call by id, and the model is shown the tool's name in its place. */
export type NamesById = Map<unknown, string>;

export function readCall(item: JsonObject, place: string, reader: Reader, names?: NamesById): ToolCall {
  const [fields, id] = [unnested(item), optionalText(item.call_id ?? item.id)];
  const name = reader.text(fields.name, `${place}.name`);
  names?.set(id, name);
  return { type: 'call', name, args: fields.arguments ?? fields.input ?? '' };
}

export function resultMessage(name: string | undefined, content: Content[]): Message {
  return { role: 'user', blocks: [{ type: 'result', name: name ?? '', content }] };
}

/** OpenAI's input includes what was read from the cache and written to it, and its output includes reasoning. */
export function openAiUsage(reported: Record<'input' | 'cached' | 'written' | 'output', unknown>): Usage {
  const all = countIn(reported.input);
  const cacheRead = Math.min(all, countIn(reported.cached));
  const cacheWrite = Math.min(all - cacheRead, countIn(reported.written));
  const input = all - cacheRead - cacheWrite;
  return { input, cacheWrite, cacheWrite1h: 0, cacheRead, output: countIn(reported.output) };
}
