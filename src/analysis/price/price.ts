/**
 * price: the one owner of dollars. It assumes that a host treats a recorded call as its profile in the catalog says, and
 * that a real agent has the habits that were counted in public runs. So every amount here is an estimate, except a real
 * agent's own bill.
 */

import { oncePerObject, recordOf, sum } from '../../base/lists.js';
import { rounded } from '../../base/numbers.js';
import type { Call, Conversation } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { LookUp } from '../../spec/catalog/host.js';
import { contextOf, totalUsage, type Usage } from '../../wire/usage.js';
import type { Estimate, Unavailable } from './bill.js';
import { usageOf } from './cache.js';
import { forecast, peakOf } from './forecast.js';
import { hostedCall } from './hosted-call.js';
import { contextTokensOf, LOOK_UPS, type Path, pathsOf } from './path.js';
import type { Terms } from './terms.js';
import { type Size, turnSize, turnsOf } from './turns.js';
import { billWarnings } from './warnings.js';

const MINIMAL_CALL: Call = {
  step: 0,
  verb: 'check',
  ms: 0,
  request: { type: 'tool', name: 'check', args: {} },
  reply: [{ type: 'text', text: 'ok' }],
};

/** Why a host cannot hold this conversation, if it cannot. */
export function unavailableIn({ host }: Pairing, { upfront, calls, inShells }: Conversation): string | undefined {
  const failure = inShells?.[host.id]?.failure;
  if (failure) return `it fails in the shell of ${host.id}: ${failure}`;
  if (!host.shell && (!upfront.tools || calls.some(({ request }) => request.type === 'shell')))
    return `${host.id} has no shell, so it cannot run a CLI`;
  return host.toolName === null && upfront.tools ? `${host.id} has no MCP, so it cannot use a server` : undefined;
}

function estimate(conversation: Conversation, terms: Terms): Estimate | Unavailable {
  const { model, host, lookUp = 'needed' } = terms;
  const names = { model: model.id, host: host.id, name: terms.name };
  const unavailable = unavailableIn(terms, conversation);
  if (unavailable) return { ...names, unavailable };

  const { byLookUp, exchanges } = pathsOf(conversation, terms);
  const pathBy = (chosen: LookUp): Path => byLookUp.get(chosen) ?? (byLookUp.get('needed') as Path);
  const usagesOn = ({ taskTokens, listing, turns }: Path, ...more: Size[]): Usage[] =>
    turnsOf(host.systemPromptTokens + taskTokens + listing, [...turns, ...more], terms).map((turn) =>
      usageOf(turn, terms),
    );
  const usdOf = (all: Usage[]): number => rounded(sum(all.map(terms.usdOf)));

  const path = pathBy(lookUp);
  const usages = usagesOn(path);
  const longer = usagesOn(path, turnSize([hostedCall(MINIMAL_CALL, conversation, terms)], terms));
  const context = usages.map(contextOf);
  const peakContext = context.reduce((peak, size) => Math.max(peak, size));
  const usd = usdOf(usages);
  const pathUsd = recordOf(LOOK_UPS, (each) => (pathBy(each) === path ? usd : usdOf(usagesOn(pathBy(each)))));
  const amounts = Object.values(pathUsd);
  return {
    ...names,
    turns: usages.length,
    peakContext,
    isPastWindow: peakContext > (host.context.compaction?.at ?? host.context.window),
    context,
    ...totalUsage(usages),
    usd,
    usdRange: byLookUp.size > 1 ? [Math.min(...amounts), Math.max(...amounts)] : undefined,
    pathUsd,
    extraTurnUsd: rounded(usdOf(longer.slice(-2)) - usdOf(usages.slice(-1))),
    paths: byLookUp,
    contextTokens: contextTokensOf(path),
    forecast: forecast([...byLookUp.values()], terms),
    setup: terms.setup,
    guess: host.guess || undefined,
    reseller: terms.reseller,
    warnings: billWarnings(conversation, exchanges, Math.max(peakContext, peakOf(path, terms)), terms),
  };
}

/** The conversation as it goes in this host's shell. */
export function asInHost(conversation: Conversation, { host }: Pairing): Conversation {
  return { ...conversation, ...conversation.inShells?.[host.id] };
}

/** Pricing counts every text again in the model's own tokens, and several questions need the same bill. */
const once = oncePerObject<Estimate | Unavailable>();

/** What a cell's calls cost on these terms. A round of a cell, or an edited conversation, is priced in the same way. */
export function price({ conversation }: { conversation: Conversation }, terms: Terms): Estimate | Unavailable {
  return once(conversation, terms, () => estimate(asInHost(conversation, terms), terms));
}
