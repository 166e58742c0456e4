/**
 * What a provider would charge for a conversation held through a host. A replay is the shortest path, with no
 * reasoning text and no wrong turns, so a bill is a floor.
 */

import { groupBy, sum } from '../../base/lists.js';
import { rounded, whole } from '../../base/numbers.js';
import type { Call, Conversation } from '../../recording/call.js';
import { type Warning, warnIf } from '../../recording/warning.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { LookUp } from '../../spec/catalog/host.js';
import { contextOf, totalUsage, type Usage } from '../../wire/usage.js';
import { usageOf } from './cache.js';
import { type Exchange, hostedCall } from './hosted-call.js';
import { refusedImage } from './images.js';
import { openingOf } from './opening.js';
import { pricer } from './prices.js';
import { exchangeSize, prefixTokens, type Size, turnsOf } from './turns.js';

export interface Bill extends Omit<Usage, 'cacheWrite1h'> {
  model: string;
  host: string;
  turns: number;
  peakContext: number;
  usd: number;
  /** In code mode: the dollars for each of `LOOK_UPS`, of which `usd` is the first. */
  usdByLookUp?: number[];
  /** The size of the input, turn by turn. */
  context: number[];
  /** What one more call with no arguments and a one-word reply would add at the end. */
  extraTurnUsd: number;
  systemPromptTokens: number;
  accuracy: string;
  /** The host's figures are not measured for this model. */
  guess?: true;
  warnings: Warning[];
}

export interface Unavailable {
  model: string;
  host: string;
  unavailable: string;
}

/** How a model in code mode may find a server's tools, from the shortest way to the longest. */
export const LOOK_UPS: LookUp[] = ['needed', 'namesFirst', 'all'];

const MINIMAL_CALL: Call = {
  step: 0,
  verb: 'check',
  ms: 0,
  request: { type: 'tool', name: 'check', args: {} },
  reply: [{ type: 'text', text: 'ok' }],
};

function warningsOf({ calls }: Conversation, exchanges: Exchange[], peak: number, { model, host }: Pairing): Warning[] {
  const consequences = groupBy(
    exchanges.flatMap(({ shortened }) => shortened ?? []),
    String,
  );
  const refused = refusedImage(
    exchanges.flatMap(({ reply }) => reply.filter((item) => item.type === 'image')),
    model,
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
      refused,
      'image-refused',
      `${model.id} refuses ${refused}, so a real run in ${host.id} would fail there.`,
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

/** Why a host cannot hold this conversation, if it cannot. */
export function unavailableIn({ host }: Pairing, { upfront, calls }: Conversation): string | undefined {
  if (!host.shell && (!upfront.tools || calls.some(({ request }) => request.type === 'shell')))
    return `${host.id} has no shell, so it cannot run a CLI`;
  return host.toolName === null && upfront.tools ? `${host.id} has no MCP, so it cannot use a server` : undefined;
}

/** The look-ups that give this conversation different bills. */
export function lookUpsFor(conversation: Conversation, pairing: Pairing): LookUp[] {
  const looksUp =
    pairing.host.calling === 'code' && conversation.upfront.tools && openingOf(conversation, pairing).loading[0];
  return LOOK_UPS.slice(0, looksUp ? undefined : 1);
}

/** `at` picks the prices in force. */
export function bill(conversation: Conversation, pairing: Pairing, at: Date, lookUp?: LookUp): Bill | Unavailable {
  const { model, host } = pairing;
  const names = { model: model.id, host: host.id };
  const unavailable = unavailableIn(pairing, conversation);
  if (unavailable) return { ...names, unavailable };

  const exchanges = conversation.calls.map((call) => hostedCall(call, conversation, pairing));
  const { prefix, growth } = prefixOf(conversation, pairing);
  const sizes = exchanges.map((exchange) => ({
    ...exchangeSize(exchange, pairing),
    definitions: growth.get(exchange.call),
  }));
  const loadingBy = (chosen?: LookUp): Exchange[] => openingOf(conversation, pairing, chosen).loading;
  const usagesWith = (loading: Exchange[], ...more: Size[]): Usage[] => {
    const all = [...loading.map((exchange) => exchangeSize(exchange, pairing)), ...sizes, ...more];
    return turnsOf(prefix, all, pairing).map((turn) => usageOf(turn, pairing));
  };
  const loading = loadingBy(lookUp);
  const usages = usagesWith(loading);
  const longer = usagesWith(loading, exchangeSize(hostedCall(MINIMAL_CALL, conversation, pairing), pairing));

  const price = pricer(model, at);
  const usdOf = (all: Usage[]): number => rounded(sum(all.map(price)));
  const lookUps = lookUpsFor(conversation, pairing);
  const context = usages.map(contextOf);
  const peakContext = context.reduce((peak, size) => Math.max(peak, size));
  return {
    ...names,
    turns: usages.length,
    peakContext,
    ...totalUsage(usages),
    usd: usdOf(usages),
    usdByLookUp: lookUps.length > 1 ? lookUps.map((each) => usdOf(usagesWith(loadingBy(each)))) : undefined,
    context,
    extraTurnUsd: rounded(usdOf(longer.slice(-2)) - usdOf(usages.slice(-1))),
    systemPromptTokens: host.systemPromptTokens,
    accuracy: model.accuracy,
    guess: host.guess || undefined,
    warnings: warningsOf(conversation, [...loading, ...exchanges], peakContext, pairing),
  };
}

/** The least and the most that a bill may be, when that depends on how the model looks tools up. */
export function usdRange({ usdByLookUp: all }: Pick<Bill, 'usdByLookUp'>): [number, number] | undefined {
  return all && [Math.min(...all), Math.max(...all)];
}

/** Wherever a bill is named, it says whether it rests on a guess. */
export function billName({ model, host, guess }: Pick<Bill, 'model' | 'host' | 'guess'>): string {
  return `${model} in ${host}${guess ? ' (a guessed profile)' : ''}`;
}
