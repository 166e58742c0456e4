/** What a provider would charge for a conversation held through a host: on the shortest path, and by forecast. */

import { sum } from '../../base/lists.js';
import { rounded } from '../../base/numbers.js';
import type { Call, Conversation } from '../../recording/call.js';
import type { Warning } from '../../recording/warning.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { LookUp } from '../../spec/catalog/host.js';
import { contextOf, totalUsage, type Usage } from '../../wire/usage.js';
import { type Approach, eitherOf, type Forecast, forecast, type Path, type PathCall } from '../forecast.js';
import { usageOf } from './cache.js';
import { type Exchange, hostedCall } from './hosted-call.js';
import { defersTools, openingOf } from './opening.js';
import { pricer } from './prices.js';
import { expectedTokens } from './text.js';
import { exchangeSize, prefixTokens, type Size, turnsOf } from './turns.js';
import { billWarnings } from './warnings.js';

export interface Bill extends Omit<Usage, 'cacheWrite1h'> {
  model: string;
  host: string;
  turns: number;
  peakContext: number;
  /** The shortest path, from a cold cache and the host's own prompt. */
  usd: number;
  /** In code mode: the dollars for each of `LOOK_UPS`, of which `usd` is the first. */
  usdByLookUp?: number[];
  /** A real agent's own bill has none. */
  forecast?: Forecast;
  /** What a verdict must hold for: each of `LOOK_UPS`, and with an unknown set-up each again from a cold cache. */
  forecastCases?: number[];
  /** The size of the input, turn by turn. */
  context: number[];
  /** What one more call with no arguments and a one-word reply would add at the end. */
  extraTurnUsd: number;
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

function approachIn({ upfront: { tools } }: Conversation, pairing: Pairing): Approach {
  if (pairing.host.calling === 'code') return 'scripts';
  return tools && !defersTools(pairing, tools.length) ? 'definitions' : 'discovery';
}

/** The user's set-up takes the place of the host's own prompt. */
function startOf(conversation: Conversation, pairing: Pairing, prefix: number): Omit<Path, 'calls'> {
  const { systemPromptTokens, skills, forecast: basis } = pairing.host;
  const { tools, instructions } = openingOf(conversation, pairing);
  // Definitions come first in a request, so a warm cache holds them too. So it does a skill in the system prompt.
  const leading = { tools, instructions: skills === 'upfront' ? instructions : '', framing: 0, loading: [] };
  const firstRequest = basis.setup.firstRequest + prefix - systemPromptTokens;
  const taskTokens = expectedTokens(conversation.task, pairing.model);
  const warmTokens =
    basis.setup.warmTokens && basis.setup.warmTokens + prefixTokens(leading, '', pairing) - systemPromptTokens;
  return {
    approach: approachIn(conversation, pairing),
    firstRequest,
    warmTokens: Math.min(warmTokens, firstRequest - taskTokens),
    taskTokens,
  };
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
  const sizeOf = (exchange: Exchange): PathCall => ({
    ...exchangeSize(exchange, pairing),
    definitions: growth.get(exchange.call),
    shortened: exchange.shortened !== undefined,
  });
  const sizes = exchanges.map(sizeOf);
  const loadingBy = (chosen?: LookUp): Exchange[] => openingOf(conversation, pairing, chosen).loading;
  const pathAfter = (loading: Exchange[]): PathCall[] => [...loading.map(sizeOf), ...sizes];
  const usagesOn = (calls: Size[]): Usage[] => turnsOf(prefix, calls, pairing).map((turn) => usageOf(turn, pairing));
  const loading = loadingBy(lookUp);
  const path = pathAfter(loading);
  const usages = usagesOn(path);
  const longer = usagesOn([...path, sizeOf(hostedCall(MINIMAL_CALL, conversation, pairing))]);

  const price = pricer(model, at);
  const usdOf = (all: Usage[]): number => rounded(sum(all.map(price)));
  const lookUps = lookUpsFor(conversation, pairing);
  const paths = lookUps.length > 1 ? lookUps.map((each) => pathAfter(loadingBy(each))) : [path];
  const start = startOf(conversation, pairing, prefix);
  const from = (warmTokens: number): Forecast[] =>
    paths.map((calls) => forecast({ ...start, warmTokens, calls }, pairing, price));
  const forecasts = from(start.warmTokens);
  const starts = host.forecast.setup.isKnown ? [forecasts] : [forecasts, from(0)];
  const context = usages.map(contextOf);
  const peakContext = context.reduce((peak, size) => Math.max(peak, size));
  return {
    ...names,
    turns: usages.length,
    peakContext,
    ...totalUsage(usages),
    usd: usdOf(usages),
    usdByLookUp: paths.length > 1 ? paths.map((calls) => usdOf(usagesOn(calls))) : undefined,
    forecast: eitherOf(forecasts),
    forecastCases: starts.flatMap((each) => LOOK_UPS.map((_, index) => (each[index % each.length] as Forecast).usd)),
    context,
    extraTurnUsd: rounded(usdOf(longer.slice(-2)) - usdOf(usages.slice(-1))),
    guess: host.guess || undefined,
    warnings: billWarnings(conversation, [...loading, ...exchanges], peakContext, pairing),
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
