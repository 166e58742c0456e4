/** The price of text that is in every request, such as a server's definitions. `inspect` and `explain` both ask here. */

import { UserError } from '../../base/errors.js';
import { sum } from '../../base/lists.js';
import { rounded } from '../../base/numbers.js';
import type { ServerDefinitions } from '../../recording/call.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import { loopSystemPrompt } from '../../wire/prompt-loop.js';
import { usageOf } from './cache.js';
import { type Month, monthOf } from './month.js';
import { defersTools, openingOf } from './opening.js';
import { toolListTokens } from './prompt.js';
import type { Terms } from './terms.js';
import { expectedTokens } from './text.js';

export interface Cost {
  tokens: number;
  /** The share of the context window that the host uses, from 0 to 1. */
  windowShare: number;
  firstTurnUsd: number;
  laterTurnUsd: number;
  monthUsd: number;
}

export interface UpfrontBill {
  model: string;
  host: string;
  /** The host's figures are not measured for this model. */
  guess?: true;
  /** With every definition in the prompt. */
  loaded: Cost;
  /** Before any search has loaded one; null where the model or the host cannot defer. */
  deferred: Cost | null;
}

/** A server, or a part of one. Whether a host defers a part depends on the `toolCount` of the whole. */
export type ServerPart = ServerDefinitions & { toolCount?: number };

/** A number is that many of the model's tokens, as for an instruction file. */
export type Standing = ServerPart | number;

export type Biller = (parts: Standing[], without?: Standing[]) => UpfrontBill;

function tokensOf(part: Standing, given: Pairing): number {
  const { model, host } = given;
  if (typeof part === 'number') return Math.round(part);
  const { server, upfront, toolCount = upfront.tools?.length } = part;
  const toolSearch =
    host.toolSearch && defersTools(given, toolCount) ? { ...host.toolSearch, fromTools: undefined } : null;
  const pairing = { model, host: { ...host, toolSearch } };
  const { tools, instructions, framing } = openingOf({ task: '', server, upfront, calls: [] }, pairing);
  const text = (value: string): number => expectedTokens(value, model);
  return Math.round(
    host.calling !== 'prompt'
      ? toolListTokens(tools, { model, api: model.api }) + text(instructions) + framing
      : text(loopSystemPrompt(tools, instructions)) - text(loopSystemPrompt([], '')),
  );
}

/** What the host really sends before any search. */
export function startingCost({ loaded, deferred }: UpfrontBill): Cost {
  return deferred ?? loaded;
}

/** A function that bills servers, minus what those in `without` would cost. */
export function billerFor(terms: Terms, month: Month = monthOf()): Biller {
  const { model, host, setup, usdOf } = terms;
  if (host.toolName === null)
    throw new UserError(`${host.id} has no MCP, so a server costs nothing there and cannot be used.`);
  // Definitions are part of a longer prompt, so the cache's least size and its steps do not apply to them alone.
  const inPrompt = { ...model, cache: { ...model.cache, least: 0, step: 1 } };
  const usd = (context: number, shared: number, cache = host.cache): number =>
    rounded(usdOf(usageOf({ context, shared, output: 0 }, { model: inPrompt, host: { ...host, cache } })));
  // As in a forecast, people's sessions write the cache for as long as their set-up says.
  const monthUsd = (tokens: number): number =>
    rounded(
      month.sessions * usd(tokens, 0, setup.cache) + (month.turns - month.sessions) * usd(tokens, tokens, setup.cache),
    );
  return (servers, without = []) => {
    const cost = (through: Pairing): Cost => {
      const total = (all: Standing[]): number => sum(all.map((definitions) => tokensOf(definitions, through)));
      const tokens = Math.max(0, total(servers) - total(without));
      const windowShare = rounded(tokens / host.context.window);
      return {
        tokens,
        windowShare,
        firstTurnUsd: usd(tokens, 0),
        laterTurnUsd: usd(tokens, tokens),
        monthUsd: monthUsd(tokens),
      };
    };
    return {
      model: model.id,
      host: host.id,
      guess: host.guess || undefined,
      loaded: cost({ model, host: { ...host, toolSearch: null } }),
      deferred: terms.defers ? cost(terms) : null,
    };
  };
}
