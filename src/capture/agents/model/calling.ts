/** The two ways in which a model can call tools: the provider's own, and JSON actions written as text. */

import type { Block } from '../../../analysis/billing/prompt.js';
import { isObject, jsonIn } from '../../../base/json.js';
import type { Content, ToolDefinition } from '../../../recording/call.js';
import { loopCall, loopFinish, loopResultHeading, loopSystemPrompt } from '../../../wire/prompt-loop.js';
import { textContent } from '../../connection/connection.js';
import { mediaOf } from '../../transcripts/transcript.js';
import type { Answer, Entry, Question, ToolResult, ToolUse } from './provider.js';

export type Move = { calls: ToolUse[] } | { finish: string } | { correction: string };
export type Outcome = ToolUse & ToolResult;

export interface Calling {
  opening(tools: ToolDefinition[], instructions: string): Pick<Question, 'system' | 'tools'>;
  moveIn(answer: Answer): Move;
  results(outcomes: Outcome[]): Entry;
  /** For our estimate: what an answer adds to the history besides its calls, and what a call adds. */
  proseOf(answer: Answer, move: Move): string;
  blocksOf(outcome: Outcome): { request: Block[]; reply: Block[] };
}

const native: Calling = {
  opening: (tools, system) => ({ system, tools }),
  moveIn: ({ calls, text }) => (calls.length > 0 ? { calls } : { finish: text }),
  results: (results) => ({ results }),
  proseOf: ({ reasoning, text }) => reasoning + text,
  blocksOf: ({ name, args, reply, isError }) => ({
    request: [{ type: 'call', name, args }],
    reply: [{ type: 'result', name, content: mediaOf(reply), isError }],
  }),
};

const CORRECTION = `That was not one JSON action. Answer with ${loopCall('NAME', {})} or ${loopFinish('TEXT')}, and nothing else.`;

function headed({ name, reply }: Outcome): Content[] {
  return [...textContent(loopResultHeading(name)), ...reply];
}

const promptLoop: Calling = {
  opening: (tools, instructions) => ({ system: loopSystemPrompt(tools, instructions), tools: [] }),
  moveIn({ text }) {
    // Models fence their JSON whatever they are told, and any real loop lets that pass.
    const written = jsonIn(text.trim().replace(/^```\w*|```$/g, ''));
    const { action, tool, args = {}, answer = '' } = isObject(written) ? written : {};
    if (action === 'finish') return { finish: typeof answer === 'string' ? answer : JSON.stringify(answer) };
    if (action === 'call' && typeof tool === 'string' && isObject(args))
      return { calls: [{ id: '', name: tool, args }] };
    return { correction: CORRECTION };
  },
  results: (outcomes) => ({ user: outcomes.flatMap(headed) }),
  proseOf: ({ text }, move) => ('calls' in move ? '' : text),
  blocksOf: (outcome) => ({
    request: [{ type: 'text', text: loopCall(outcome.name, outcome.args) }],
    reply: mediaOf(headed(outcome)),
  }),
};

/** By a host's `calling`. */
export const CALLINGS = { native, prompt: promptLoop };
