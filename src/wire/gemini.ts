/** Google's Gemini API. It is only read and scripted, because `live` reaches Gemini through Chat Completions. */
import { isObject, type JsonObject, objectIn, textIn } from '../base/json.js';
import type { Move, WrittenAnswer } from './answer.js';
import {
  type Content,
  type Message,
  type MessageBlock,
  type Prompt,
  textContent,
  type ToolDefinition,
} from './message.js';
import { optionalText, type Reader } from './reader.js';
import { contextOf, type Usage } from './usage.js';

export const PATH = /:(streamG|g)enerateContent$/;

/** The API takes each field in camel case or in snake case, and takes null for a field that is left out. */
function fieldsOf(value: unknown): JsonObject {
  const given = Object.entries(objectIn(value)).filter(([, item]) => item !== null);
  return Object.fromEntries(
    given.map(([key, item]) => [key.replace(/_(.)/g, (_, first: string) => first.toUpperCase()), item]),
  );
}

/** It also takes one object in place of a list of one. */
function listOf(value: unknown): unknown {
  return isObject(value) ? [value] : value;
}

function readMedia(part: JsonObject, place: string, reader: Reader): Content[] {
  const { inlineData, fileData, ...others } = fieldsOf(part);
  const { mimeType, data } = fieldsOf(inlineData ?? fileData);
  if (textIn(mimeType).startsWith('image/')) return reader.image(data, place);
  return reader.leftOut({ type: mimeType ?? Object.keys(others)[0] }, place);
}

function readPart(part: JsonObject, place: string, reader: Reader): MessageBlock[] {
  const { text, functionCall, functionResponse } = fieldsOf(part);
  if (text !== undefined) return textContent(reader.text(text, `${place}.text`));
  const { name, args = {}, response, parts = [] } = fieldsOf(functionCall ?? functionResponse);
  if (functionCall) return [{ type: 'call', name: reader.text(name, `${place}.functionCall.name`), args }];
  if (!functionResponse) return readMedia(part, place, reader);
  // The model is shown each field's name and its value, and a text is not escaped.
  const fields = Object.entries(objectIn(response)).map(
    ([key, value]) => `${key}:${optionalText(value) ?? JSON.stringify(value)}`,
  );
  const media = reader.each(parts, `${place}.functionResponse.parts`, (inner, at) => readMedia(inner, at, reader));
  return [{ type: 'result', name: textIn(name), content: [...textContent(fields.join(',')), ...media] }];
}

function readTools(entry: JsonObject, place: string, reader: Reader): ToolDefinition[] {
  const { functionDeclarations = [], ...builtIn } = fieldsOf(entry);
  for (const type of Object.keys(builtIn)) reader.leftOut({ type }, place);
  return reader.each(listOf(functionDeclarations), `${place}.functionDeclarations`, (declaration, at) => {
    const { name, description, parameters, parametersJsonSchema } = fieldsOf(declaration);
    const input_schema = objectIn(parametersJsonSchema ?? parameters);
    return [{ name: reader.text(name, `${at}.name`), description: optionalText(description), input_schema }];
  });
}

/** Billed counts show that neither a response schema nor the choice of tool adds to the input. */
export function readRequest(body: JsonObject, reader: Reader): Prompt {
  const { contents, systemInstruction, tools = [], cachedContent } = fieldsOf(body);
  if (cachedContent) reader.note('request.cachedContent stands for text that the provider holds, which is left out');
  const blocksOf = ({ parts = [] }: JsonObject, place: string): MessageBlock[] =>
    reader.each(listOf(parts), `${place}.parts`, (part, at) => readPart(part, at, reader));
  const system = blocksOf(
    reader.object(systemInstruction ?? {}, 'request.systemInstruction'),
    'request.systemInstruction',
  );
  const turns = reader.each<Message>(listOf(contents), 'request.contents', (content, place) => [
    { role: content.role === 'model' ? 'assistant' : 'user', blocks: blocksOf(content, place) },
  ]);
  return {
    messages: system.length > 0 ? [{ role: 'system', blocks: system }, ...turns] : turns,
    tools: reader.each(listOf(tools), 'request.tools', (entry, place) => readTools(entry, place, reader)),
  };
}

export function writeAnswer(move: Move, _request: JsonObject, usage: Usage): WrittenAnswer {
  const part = typeof move === 'string' ? { text: move } : { functionCall: { name: move.name, args: move.args } };
  const whole = {
    candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: {
      promptTokenCount: contextOf(usage),
      cachedContentTokenCount: usage.cacheRead,
      candidatesTokenCount: usage.output,
      totalTokenCount: contextOf(usage) + usage.output,
    },
  };
  return { whole, events: [whole] };
}
