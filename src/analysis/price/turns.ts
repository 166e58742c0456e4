/** The size of every request of a conversation. Each exchange is counted once, and the history is a running sum. */

import { sum } from '../../base/lists.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Message, MessageBlock, ToolCall, ToolResult } from '../../wire/message.js';
import { asLoopText, loopFinish, loopSystemPrompt } from '../../wire/prompt-loop.js';
import type { TurnSize } from './cache.js';
import type { Exchange } from './hosted-call.js';
import { defersTools, type Opening } from './opening.js';
import { blockTokens, callTokens, type Endpoint, messageTokens, promptTokens, toolListTokens } from './prompt.js';
import { expectedTokens } from './text.js';

/** What a turn's calls cost as output, and what they then add to the history. */
export interface Size {
  output: number;
  history: number;
  /** What the part of every request before the history grows by, through tools that the call added. */
  definitions?: number;
}

const FINAL_ANSWER = 'Done.';
/** The `call` term covers a call and its result; the model writes about half of that wrapping. */
const WRITTEN_SHARE = 0.5;

const text = (value: string): MessageBlock => ({ type: 'text', text: value });

/** The part of every request that never changes: the host's prompt, the up-front text and the task. */
export function prefixTokens(opening: Opening, task: string, { model, host }: Pairing): number {
  const native = host.calling !== 'prompt';
  const system = native ? opening.instructions : loopSystemPrompt(opening.tools, opening.instructions);
  const messages: Message[] = [{ role: 'user', blocks: [text(task)] }];
  if (system !== '' || host.systemPromptTokens > 0) messages.unshift({ role: 'system', blocks: [text(system)] });
  const endpoint = { model, api: model.api };
  // A host with tools of its own has paid for the provider's tool preamble in its system prompt.
  const hasOwnTools = host.shell !== null && host.shell.description === undefined;
  const tools = native ? opening.tools : [];
  const tokens = hasOwnTools
    ? promptTokens({ messages, tools: [] }, endpoint) + toolListTokens(tools, endpoint)
    : promptTokens({ messages, tools }, endpoint);
  return host.systemPromptTokens + Math.round(tokens + opening.framing);
}

/** What a block costs as output. */
export function writtenTokens(block: MessageBlock, endpoint: Endpoint): number {
  const wrapped = blockTokens(block, endpoint);
  const bare = block.type === 'call' ? callTokens(block, endpoint) : wrapped;
  return bare + (wrapped - bare) * WRITTEN_SHARE;
}

/** Several exchanges in a turn are parallel calls: one message makes them, and one holds their results. */
export function turnSize(exchanges: Exchange[], { model, host }: Pairing): Size {
  const endpoint = { model, api: model.api };
  const asSent = (block: ToolCall | ToolResult): MessageBlock[] =>
    host.calling === 'prompt' ? asLoopText(block) : [block];
  const written = exchanges.flatMap((exchange) => asSent(exchange.written));
  const results = exchanges.flatMap(({ written: { name }, result }) => asSent({ type: 'result', name, ...result }));
  const history =
    messageTokens({ role: 'assistant', blocks: written }, endpoint) +
    messageTokens({ role: 'user', blocks: results }, endpoint);
  const unseen = (key: 'request' | 'reply'): number => sum(exchanges.map((exchange) => exchange.unseen?.[key] ?? 0));
  return {
    output: Math.round(sum(written.map((block) => writtenTokens(block, endpoint))) + unseen('request')),
    history: Math.round(history + unseen('request') + unseen('reply')),
  };
}

function finalTokens({ model, host }: Pairing): number {
  return Math.round(expectedTokens(host.calling !== 'prompt' ? FINAL_ANSWER : loopFinish(FINAL_ANSWER), model));
}

/** One turn for each size, and a last one in which the model says that it is done. */
export function turnsOf(first: number, sizes: Size[], pairing: Pairing, last = finalTokens(pairing)): TurnSize[] {
  const { host } = pairing;
  const turns: TurnSize[] = [];
  let prefix = first;
  let context = first;
  let shared = 0;
  for (const [index, { output, history, definitions = 0 }] of sizes.entries()) {
    turns.push({ context, shared, output });
    const dropped = sizes[index - (host.keepExchanges ?? Infinity)];
    // Dropping the oldest exchange changes everything after the prefix, so the cache keeps only that.
    shared = dropped ? prefix : context;
    // Definitions come first in a request, so new ones empty the cache, unless they are deferred.
    if (definitions > 0 && !defersTools(pairing)) shared = 0;
    prefix += definitions;
    context += definitions + history - (dropped?.history ?? 0);
  }
  return [...turns, { context, shared, output: last }];
}
