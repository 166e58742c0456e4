/** The text that a home-made loop exchanges with a model, in place of the provider's tool calls. */

import { isObject, jsonIn, objectIn } from '../base/json.js';
import { type Content, type ToolCall, type ToolDefinition, type ToolResult, textContent } from './message.js';

export function loopSystemPrompt(tools: ToolDefinition[], instructions: string): string {
  const list = tools.map(
    ({ name, description = '', input_schema }) => `- ${name}: ${description}\n  Input: ${JSON.stringify(input_schema)}`,
  );
  const rules = [
    'Do the task with the tools below. Answer each turn with one JSON object and nothing else.',
    `To call a tool: ${loopCall('NAME', {})}`,
    `When the task is done: ${loopFinish('TEXT')}`,
  ];
  return [rules.join('\n'), `Tools:\n${list.join('\n')}`, instructions].filter(Boolean).join('\n\n');
}

function loopCall(tool: string, args: unknown): string {
  return JSON.stringify({ action: 'call', tool, args });
}

export function loopFinish(answer: string): string {
  return JSON.stringify({ action: 'finish', answer });
}

/** A call or a result, as the loop writes it. */
export function asLoopText(block: ToolCall | ToolResult): Content[] {
  if (block.type === 'call') return textContent(loopCall(block.name, block.args));
  return [...textContent(`Result of ${block.name}:\n`), ...block.content];
}

/** What the model asked for: a call, or the end with its answer. Undefined when the text is neither. */
export function readLoopAction(text: string): ToolCall | { answer: string } | undefined {
  // Models put a fence around their JSON whatever they are told, and any real loop accepts that.
  const { action, tool, args = {}, answer = '' } = objectIn(jsonIn(text.trim().replace(/^```\w*|```$/g, '')));
  if (action === 'finish') return { answer: typeof answer === 'string' ? answer : JSON.stringify(answer) };
  return action === 'call' && typeof tool === 'string' && isObject(args)
    ? { type: 'call', name: tool, args }
    : undefined;
}

export const LOOP_CORRECTION = `That was not one JSON action. Answer with ${loopCall('NAME', {})} or ${loopFinish('TEXT')}, and nothing else.`;
