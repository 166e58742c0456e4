/**
 * What a provider would charge for a conversation held through a host. A replay is the shortest path, with no
 * reasoning text and no wrong turns, so a bill is a floor.
 */

import { groupBy, sum } from '../../base/lists.js';
import { rounded, whole } from '../../base/numbers.js';
import type { Call, Conversation } from '../../recording/call.js';
import { type Warning, warnIf } from '../../recording/warning.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import { contextOf, totalUsage, type Usage } from '../../wire/usage.js';
import { usageOf } from './cache.js';
import { type Exchange, hostedCall } from './hosted-call.js';
import { openingOf } from './opening.js';
import { pricer } from './prices.js';
import { exchangeSize, prefixTokens, type Size, turnsOf } from './turns.js';

export interface Bill extends Omit<Usage, 'cacheWrite1h'> {
  model: string;
  host: string;
  turns: number;
  peakContext: number;
  usd: number;
  /** The size of the input, turn by turn. */
  context: number[];
  /** What one more call with no arguments and a one-word reply would add at the end. */
  extraTurnUsd: number;
  systemPromptTokens: number;
  accuracy: string;
  warnings: Warning[];
}

export interface Unavailable {
  model: string;
  host: string;
  unavailable: string;
}

const MINIMAL_EXCHANGE: Exchange = { name: 'check', args: {}, reply: [{ type: 'text', text: 'ok' }] };

function warningsOf({ calls }: Conversation, exchanges: Exchange[], peak: number, { model, host }: Pairing): Warning[] {
  const consequences = groupBy(
    exchanges.flatMap(({ shortened }) => shortened ?? []),
    String,
  );
  return [
    ...[...consequences].map(([consequence, { length }]) => ({
      code: 'reply-shortened',
      message:
        `${host.id} ${consequence}, which affects ${length} ${length === 1 ? 'reply' : 'replies'} here. The bill counts ` +
        'only what the model is shown; a real agent would need more turns to see the rest.',
    })),
    ...warnIf(
      host.read.addOn && calls.some(({ request }) => request.type === 'read'),
      'no-read-tool',
      `${host.id} cannot read the files that this tool links to. The bill assumes an added tool that can.`,
    ),
    ...warnIf(
      peak > model.window,
      'over-window',
      `The context reaches ${whole(peak)} tokens, past ${model.id}'s window of ${whole(model.window)}. A real run would fail, or have to drop part of its history.`,
    ),
  ];
}

/** The size of the first request without its history, and what each call that added tools adds to that. */
function prefixOf(
  conversation: Conversation,
  pairing: Pairing,
): { prefix: number; growth: Map<Call | undefined, number> } {
  const { task, upfront, calls } = conversation;
  const arrivals = new Map(upfront.details?.map(({ name, afterCalls = 0 }) => [name, afterCalls]));
  const sizeAfter = (count: number): number => {
    const tools = upfront.tools?.filter(({ name }) => (arrivals.get(name) ?? 0) <= count);
    return prefixTokens(openingOf({ ...conversation, upfront: { ...upfront, tools } }, pairing), task, pairing);
  };
  const toolCalls = calls.filter(({ request }) => request.type === 'tool');
  const counts = [...new Set(arrivals.values())].filter((count) => count > 0 && count <= toolCalls.length);
  const growth = new Map(counts.map((count) => [toolCalls[count - 1], sizeAfter(count) - sizeAfter(count - 1)]));
  return { prefix: sizeAfter(0) + (upfront.masked ?? 0), growth };
}

/** `at` picks the prices in force. */
export function bill(conversation: Conversation, pairing: Pairing, at: Date): Bill | Unavailable {
  const { model, host } = pairing;
  const { upfront, calls } = conversation;
  const names = { model: model.id, host: host.id };
  if (!host.shell && (!upfront.tools || calls.some(({ request }) => request.type === 'shell'))) {
    return { ...names, unavailable: `${host.id} has no shell, so it cannot run a CLI` };
  }

  const opening = openingOf(conversation, pairing);
  const exchanges = [...opening.loading, ...calls.map((call) => hostedCall(call, conversation, pairing))];
  const { prefix, growth } = prefixOf(conversation, pairing);
  const sizes = exchanges.map((exchange, index) => ({
    ...exchangeSize(exchange, pairing),
    definitions: growth.get(calls[index - opening.loading.length]),
  }));
  const usagesWith = (all: Size[]): Usage[] => turnsOf(prefix, all, pairing).map((turn) => usageOf(turn, pairing));
  const usages = usagesWith(sizes);
  const longer = usagesWith([...sizes, exchangeSize(MINIMAL_EXCHANGE, pairing)]);

  const price = pricer(model, at);
  const context = usages.map(contextOf);
  const peakContext = context.reduce((peak, size) => Math.max(peak, size));
  return {
    ...names,
    turns: usages.length,
    peakContext,
    ...totalUsage(usages),
    usd: rounded(sum(usages.map(price))),
    context,
    extraTurnUsd: rounded(sum(longer.slice(-2).map(price)) - sum(usages.slice(-1).map(price))),
    systemPromptTokens: host.systemPromptTokens,
    accuracy: model.accuracy,
    warnings: warningsOf(conversation, exchanges, peakContext, pairing),
  };
}
