/** OpenAI's Responses API. It is only read, because `live` speaks Chat Completions. */
import { type JsonObject, objectIn } from '../base/json.js';
import type { Message, Prompt } from './message.js';
import { type NamesById, readCall, readContent, readRole, readSettings, resultMessage } from './openai-parts.js';
import type { Reader } from './reader.js';

function readItem(item: JsonObject, place: string, reader: Reader, names: NamesById): Message[] {
  switch (item.type ?? 'message') {
    case 'message':
      return [{ role: readRole(item.role), blocks: readContent(item.content, `${place}.content`, reader) }];
    case 'function_call':
    case 'custom_tool_call':
      return [{ role: 'assistant', blocks: [readCall(item, place, reader, names)] }];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [resultMessage(names.get(item.call_id), readContent(item.output, `${place}.output`, reader))];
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
  const isCall = (message: Message | undefined): boolean => message?.blocks[0]?.type === 'call';
  for (const message of reader.each(input, 'request.input', (item, place) => readItem(item, place, reader, names))) {
    // Consecutive calls were made in parallel, in one turn.
    if (isCall(message) && isCall(messages.at(-1))) messages.at(-1)?.blocks.push(...message.blocks);
    else messages.push(message);
  }
  return { messages, ...readSettings(body, objectIn(body.text).format, reader) };
}
