/**
 * price: the one owner of dollars. It assumes that a host treats a recorded call as its profile in the catalog says, and
 * that a real agent has the habits that were counted in public runs. So every amount here is an estimate, except a real
 * agent's own bill.
 */

import { getOrAdd, recordOf, sum } from '../../base/lists.js';
import { rounded } from '../../base/numbers.js';
import type { Call, Conversation } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { LookUp } from '../../spec/catalog/host.js';
import { contextOf, totalUsage, type Usage } from '../../wire/usage.js';
import { type Estimate, LOOK_UPS, type Unavailable, type UsdByLookUp } from './bill.js';
import { usageOf } from './cache.js';
import { type Approach, eitherOf, type Forecast, forecast, type ShortestPath, type PathCall } from './forecast.js';
import { type Exchange, hostedCall } from './hosted-call.js';
import { defersTools, openingOf } from './opening.js';
import { pricer } from './rates.js';
import { hostedTurns, type Turn } from './shared-turns.js';
import type { Terms } from './terms.js';
import { expectedTokens } from './text.js';
import { prefixTokens, type Size, turnSize, turnsOf } from './turns.js';
import { billWarnings } from './warnings.js';

/** A conversation with one way to look its tools up. */
interface Way {
  loading: Exchange[];
  calls: PathCall[];
  usages: Usage[];
  usd: number;
  usual: Forecast;
  cold: Forecast;
}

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
function startOf(conversation: Conversation, terms: Terms, prefix: number): Omit<ShortestPath, 'calls'> {
  const { systemPromptTokens, skills } = terms.host;
  const { setup } = terms;
  const { tools, instructions } = openingOf(conversation, terms);
  // Definitions come first in a request, so a warm cache holds them too. So it does a skill in the system prompt.
  const leading = { tools, instructions: skills === 'upfront' ? instructions : '', framing: 0, loading: [] };
  const firstRequest = setup.firstRequest + prefix - systemPromptTokens;
  const taskTokens = expectedTokens(conversation.task, terms.model);
  const warmTokens = setup.warmTokens && setup.warmTokens + prefixTokens(leading, '', terms) - systemPromptTokens;
  return {
    approach: approachIn(conversation, terms),
    firstRequest,
    warmTokens: Math.min(warmTokens, firstRequest - taskTokens),
    taskTokens,
  };
}

/** Why a host cannot hold this conversation, if it cannot. */
export function unavailableIn({ host }: Pairing, { upfront, calls, inShells }: Conversation): string | undefined {
  const failure = inShells?.[host.id]?.failure;
  if (failure) return `it fails in the shell of ${host.id}: ${failure}`;
  if (!host.shell && (!upfront.tools || calls.some(({ request }) => request.type === 'shell')))
    return `${host.id} has no shell, so it cannot run a CLI`;
  return host.toolName === null && upfront.tools ? `${host.id} has no MCP, so it cannot use a server` : undefined;
}

/** The look-ups that give this conversation different bills. */
export function lookUpsFor(conversation: Conversation, pairing: Pairing): LookUp[] {
  const looksUp =
    pairing.host.calling === 'code' && conversation.upfront.tools && openingOf(conversation, pairing).loading[0];
  return looksUp ? LOOK_UPS.filter((each) => each !== 'all' || pairing.host.code?.lookUps.all) : ['needed'];
}

function estimate(conversation: Conversation, terms: Terms): Estimate | Unavailable {
  const { model, host, setup, at, lookUp = 'needed' } = terms;
  const names = { model: model.id, host: host.id, name: terms.name };
  const unavailable = unavailableIn(terms, conversation);
  if (unavailable) return { ...names, unavailable };

  const hosted = hostedTurns(conversation.calls, conversation, terms);
  const { prefix, growth } = prefixOf(conversation, terms);
  const sizeOf = (turn: Turn): PathCall => ({
    ...turnSize(turn, terms),
    definitions: sum(turn.map(({ call }) => growth.get(call) ?? 0)),
    shortened: turn.some(({ shortened }) => shortened !== undefined),
  });
  const sizes = hosted.map(sizeOf);
  const usagesOn = (calls: Size[]): Usage[] => turnsOf(prefix, calls, terms).map((turn) => usageOf(turn, terms));
  const usdOfRequest = pricer(model, at);
  const usdOf = (all: Usage[]): number => rounded(sum(all.map(usdOfRequest)));
  const start = startOf(conversation, terms, prefix);

  const wayBy = (chosen: LookUp): Way => {
    const { loading } = openingOf(conversation, terms, chosen);
    const calls = [...loading.map((exchange) => sizeOf([exchange])), ...sizes];
    const usages = usagesOn(calls);
    const from = (warmTokens: number): Forecast => forecast({ ...start, warmTokens, calls }, terms, usdOfRequest);
    return { loading, calls, usages, usd: usdOf(usages), usual: from(start.warmTokens), cold: from(0) };
  };
  const ways = new Map(lookUpsFor(conversation, terms).map((each) => [each, wayBy(each)]));
  const wayOf = (chosen: LookUp): Way => ways.get(chosen) ?? (ways.get('needed') as Way);
  const byLookUp = (amountOf: (way: Way) => number): UsdByLookUp => recordOf(LOOK_UPS, (each) => amountOf(wayOf(each)));

  const { loading, calls, usages, usd } = wayOf(lookUp);
  const longer = usagesOn([...calls, sizeOf([hostedCall(MINIMAL_CALL, conversation, terms)])]);
  const context = usages.map(contextOf);
  const peakContext = context.reduce((peak, size) => Math.max(peak, size));
  const amounts = [...ways.values()].map((way) => way.usd);
  return {
    ...names,
    turns: usages.length,
    peakContext,
    context,
    ...totalUsage(usages),
    usd,
    usdRange: ways.size > 1 ? [Math.min(...amounts), Math.max(...amounts)] : undefined,
    pathUsd: byLookUp((way) => way.usd),
    extraTurnUsd: rounded(usdOf(longer.slice(-2)) - usdOf(usages.slice(-1))),
    forecast: eitherOf([...ways.values()].map(({ usual }) => usual)),
    cases: {
      usual: byLookUp(({ usual }) => usual.usd),
      cold: setup.isKnown ? undefined : byLookUp(({ cold }) => cold.usd),
    },
    guess: host.guess || undefined,
    warnings: billWarnings(conversation, [...loading, ...hosted.flat()], peakContext, terms),
  };
}

/** Pricing counts every text again in the model's own tokens, and several questions need the same bill. */
const known = new WeakMap<Conversation, Map<Terms, Estimate | Unavailable>>();

/** What a cell's calls cost on these terms. A round of a cell, or an edited conversation, is priced in the same way. */
export function price({ conversation }: { conversation: Conversation }, terms: Terms): Estimate | Unavailable {
  const bills = known.get(conversation) ?? new Map<Terms, Estimate | Unavailable>();
  known.set(conversation, bills);
  return getOrAdd(bills, terms, () => estimate({ ...conversation, ...conversation.inShells?.[terms.host.id] }, terms));
}
