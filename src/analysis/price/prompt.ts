/**
 * The input tokens of a request. Real request bodies and replayed conversations are both
 * counted here, so checking the first against invoices checks the second.
 */

import { isObject, spacedJson } from '../../base/json.js';
import { oncePerObject } from '../../base/lists.js';
import type { FramingTerm, Model } from '../../spec/catalog/model.js';
import type { Api } from '../../wire/api.js';
import type { Message, MessageBlock, Prompt, ToolCall, ToolDefinition } from '../../wire/message.js';
import { imageTokens } from './images.js';
import { expectedTokens } from './text.js';
import { parameterCounts, TOOL_FORMATS } from './tool-formats.js';
import { shownSchema } from './typescript-tools.js';

/** A model, as reached through one API. The functions below return fractions; round the total. */
export interface Endpoint {
  model: Model;
  api: Api;
}

function frame({ model, api }: Endpoint, term: FramingTerm, times: number | boolean = 1): number {
  const { byApi } = model.framing;
  return ((byApi[api] ?? byApi[model.api])?.[term] ?? 0) * Number(times);
}

function sum<Item>(items: Item[], measure: (item: Item) => number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}

const once = oncePerObject<number>();

/** The definitions alone, without the preamble that comes once with any number of them. */
export function toolListTokens(tools: ToolDefinition[], endpoint: Endpoint): number {
  const { model } = endpoint;
  const tokensOf = (tool: ToolDefinition): number => {
    const objects = parameterCounts(tool.input_schema);
    return (
      expectedTokens(TOOL_FORMATS[model.toolFormat](tool), model) +
      frame(endpoint, 'tool') +
      frame(endpoint, 'strictTool', tool.strict === true) +
      frame(endpoint, 'parameter', sum(objects, Number)) +
      frame(endpoint, 'nestedObject', objects.slice(1).length)
    );
  };
  return sum(tools, (tool) => (endpoint.api === model.api ? once(tool, model, () => tokensOf(tool)) : tokensOf(tool)));
}

function toolPreambleTokens(prompt: Prompt, endpoint: Endpoint): number {
  const { toolChoice: choice } = prompt;
  const forced = choice === 'any' || typeof choice === 'object';
  return (
    (endpoint.model.toolPreamble?.[forced ? 'forced' : 'auto'] ?? 0) +
    frame(endpoint, 'tools') +
    frame(endpoint, 'toolsWithSystem', prompt.messages[0]?.role === 'system') +
    frame(endpoint, 'forcedChoice', forced) +
    frame(endpoint, 'noChoice', choice === 'none') +
    frame(endpoint, forced ? 'forcedSerialCalls' : 'serialCalls', prompt.serialCalls === true) +
    (typeof choice === 'object' ? frame(endpoint, 'namedChoice') + expectedTokens(choice.name, endpoint.model) : 0)
  );
}

/** What the model writes to make a call: its name and arguments, with their own framing. */
export function callTokens({ name, args }: ToolCall, endpoint: Endpoint): number {
  const tokens = (text: string): number => expectedTokens(text, endpoint.model);
  const asText = (value: unknown, json: (value: unknown) => string): string =>
    typeof value === 'string' ? value : json(value ?? null);
  if (endpoint.model.api !== 'messages' || !isObject(args)) return tokens(name) + tokens(asText(args, JSON.stringify));
  // Claude writes each argument as an element of its own.
  const written = ([key, value]: [string, unknown]): number =>
    frame(endpoint, 'argument') + tokens(key) + tokens(asText(value, spacedJson));
  return tokens(name) + sum(Object.entries(args), written);
}

export function blockTokens(block: MessageBlock, endpoint: Endpoint): number {
  const { model } = endpoint;
  if (block.type === 'binary') return 0;
  if (block.type === 'text') return expectedTokens(block.text, model);
  if (block.type === 'image') return imageTokens(block, model) + frame(endpoint, 'image');
  if (block.type === 'call') return callTokens(block, endpoint) + frame(endpoint, 'call');
  return (
    sum(block.content, (media) => blockTokens(media, endpoint)) +
    toolListTokens(block.tools ?? [], endpoint) +
    frame(endpoint, 'errorResult', block.isError === true) +
    // Outside Anthropic's API a result is a message from the tool, under the tool's name.
    (model.api === 'messages' ? 0 : expectedTokens(block.name, model))
  );
}

export function messageTokens({ role, name, blocks }: Message, endpoint: Endpoint): number {
  const calls = blocks.filter(({ type }) => type === 'call').length;
  const texts = blocks.filter(({ type }) => type === 'text').length;
  return (
    frame(endpoint, role === 'system' ? 'system' : 'message') +
    sum(blocks, (block) => blockTokens(block, endpoint)) +
    frame(endpoint, 'extraBlock', Math.max(0, texts - 1)) +
    (calls > 1 ? frame(endpoint, 'parallelCalls') + frame(endpoint, 'parallelCall', calls - 1) : 0) +
    (name ? frame(endpoint, 'messageName') + expectedTokens(name, endpoint.model) : 0)
  );
}

function outputSchemaTokens({ outputSchema: output, tools, messages }: Prompt, endpoint: Endpoint): number {
  if (!output) return 0;
  const { model } = endpoint;
  const schema =
    model.toolFormat === 'typescript' ? shownSchema(output.schema) : JSON.stringify(output.schema, null, 2);
  const texts = [output.name ?? '', output.description ?? '', schema];
  // The schema joins the system message, and needs one of its own where there is none.
  const hasSystem = tools.length > 0 || messages[0]?.role === 'system';
  return (
    frame(endpoint, 'outputSchema') +
    frame(endpoint, 'outputSchemaWithSystem', hasSystem) +
    sum(texts, (text) => expectedTokens(text, model))
  );
}

export function promptTokens(prompt: Prompt, endpoint: Endpoint): number {
  // Claude continues a last message of its own, so no new one is opened for the answer.
  const isPrefilled = endpoint.api === 'messages' && prompt.messages.at(-1)?.role === 'assistant';
  return (
    frame(endpoint, 'request') -
    frame(endpoint, 'message', isPrefilled) +
    sum(prompt.messages, (message) => messageTokens(message, endpoint)) +
    (prompt.tools.length > 0 ? toolPreambleTokens(prompt, endpoint) + toolListTokens(prompt.tools, endpoint) : 0) +
    outputSchemaTokens(prompt, endpoint) +
    frame(endpoint, 'thinking', prompt.thinking === 'enabled') +
    frame(endpoint, 'adaptiveThinking', prompt.thinking === 'adaptive')
  );
}
