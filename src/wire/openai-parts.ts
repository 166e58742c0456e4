/** What OpenAI's Chat Completions and Responses APIs have in common. */
import { countIn, isObject, type JsonObject, jsonIn, objectIn, textIn } from '../base/json.js';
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

/** A tool that the host runs. A search tool has no name of its own, and a custom tool may have a grammar. */
function readTool(entry: JsonObject, place: string, reader: Reader): ToolDefinition {
  const {
    name = entry.type === 'tool_search' ? entry.type : undefined,
    description,
    parameters,
    strict,
    format,
  } = unnested(entry);
  const grammar = optionalText(unnested(objectIn(format)).definition);
  return {
    name: reader.text(name, `${place}.name`),
    description: grammar ? `${textIn(description)}\n${grammar}` : optionalText(description),
    input_schema: objectIn(parameters),
    strict: strict === true,
  };
}

/** `isLoaded` says that a search has found these tools, so that none of them is deferred any longer. */
export function readTools(value: unknown, place: string, reader: Reader, isLoaded = false): ToolDefinition[] {
  const isShown = (entry: JsonObject): boolean => isLoaded || entry.defer_loading !== true;
  const read = (entry: JsonObject, at: string): ToolDefinition[] => {
    const type = textIn(entry.type ?? 'function');
    // A namespace's name and description take about as many tokens as a function that has only those.
    if (type === 'namespace') {
      const members = reader.each(entry.tools ?? [], `${at}.tools`, (tool, inner) =>
        isShown(tool) ? read(tool, inner) : [],
      );
      return [readTool(entry, at, reader), ...members];
    }
    const runsInHost = type === 'function' || type === 'custom' || entry.execution === 'client';
    if (!runsInHost) return reader.leftOut(entry, at);
    // Outside a namespace, only the parameters of a tool are deferred.
    return [{ ...readTool(entry, at, reader), ...(!isShown(entry) && { input_schema: {} }) }];
  };
  return reader.each(value ?? [], place, read);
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
  const fields = unnested(item);
  const id = optionalText(item.call_id ?? item.id);
  const name = item.type === 'tool_search_call' ? 'tool_search' : reader.text(fields.name, `${place}.name`);
  names?.set(id, name);
  return { type: 'call', name, args: fields.arguments ?? fields.input ?? '' };
}

/** A call that a model has just made, with its id, and with its arguments parsed if they are JSON. */
export function readAnsweredCall(item: JsonObject, reader: Reader): ToolCall {
  const { args, ...call } = readCall(item, 'call', reader);
  const parsed = typeof args === 'string' ? (jsonIn(args.trim() || '{}') ?? args) : args;
  return { ...call, id: textIn(item.call_id ?? item.id), args: parsed };
}

export function resultMessage(name: string | undefined, content: Content[], tools?: ToolDefinition[]): Message {
  return { role: 'user', blocks: [{ type: 'result', name: name ?? '', content, tools }] };
}

/** OpenAI's input includes what was read from the cache and written to it, and its output includes reasoning. */
export function openAiUsage(reported: Record<'input' | 'cached' | 'written' | 'output', unknown>): Usage {
  const all = countIn(reported.input);
  const cacheRead = Math.min(all, countIn(reported.cached));
  const cacheWrite = Math.min(all - cacheRead, countIn(reported.written));
  const input = all - cacheRead - cacheWrite;
  return { input, cacheWrite, cacheWrite1h: 0, cacheRead, output: countIn(reported.output) };
}
