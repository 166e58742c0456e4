/**
 * Where a real run's dollars went. What enters the context is paid for once when it is new, and again on every later
 * turn, so each source is charged for both. The sources add up to the provider's bill.
 */

import { getOrAdd, recordOf, sum } from '../../../base/lists.js';
import { rounded } from '../../../base/numbers.js';
import { type Part, PARTS } from '../../../recording/call.js';
import type { CallCost } from '../../../recording/meter.js';
import { contextOf, NO_USAGE } from '../../../wire/usage.js';
import { freshUsd, turnUsd } from '../rates.js';
import type { OpeningSize } from './first-request.js';
import type { AgentPrices } from './rates.js';
import { addedTokens, type SizedRun, type SizedTurn } from './turn-sizes.js';

const MOST_REPLIES = 10;
const CALL_PARTS = [...PARTS, 'request'] as const;

/** `tokens` are the model's own: what entered the context, or for `output`, what was written. */
export interface CostShare {
  tokens: number;
  usd: number;
}

export const COST_SOURCES = ['opening', 'carried', 'messages', 'unexplained', 'output', 'unlisted'] as const;
export type CostSource = (typeof COST_SOURCES)[number];

export interface Growth {
  context: number;
  /** Since the turn before, and our estimate of it. Absent on the first turn and after a cut. */
  growth?: number;
  estimate?: number;
}

export interface Spending {
  /** The most expensive comes first. A tool's share is its calls and their replies. */
  tools: (CostShare & { tool: string; calls: number })[];
  /** The tools' shares again, divided another way. */
  parts: Record<Part | 'request', CostShare>;
  others: Record<CostSource, CostShare>;
  /** The main conversation's part of `others.opening`, where the transcript holds the first request. */
  firstRequest?: (CostShare & OpeningSize)[];
  /** `turn` counts from 1 in its own conversation. `call` is an index into the trial's calls. */
  costliest: (CostShare & { turn: number; subagent?: number; call: number })[];
  /** The main conversation. */
  turns: Growth[];
}

function charge(share: CostShare, tokens: number, usdEach: number): void {
  share.tokens += tokens;
  share.usd += tokens * usdEach;
}

function growthOf(turn: SizedTurn, before: SizedTurn | undefined): Growth {
  const context = contextOf(turn.usage);
  const growth = before && !turn.cut ? context - contextOf(before.usage) : -1;
  // A context that shrinks was cut, whether or not the host said so.
  if (!before || growth < 0) return { context };
  return { context, growth, estimate: addedTokens(before) };
}

class Account {
  readonly tools = new Map<string, Spending['tools'][number]>();
  readonly parts = recordOf(CALL_PARTS, () => ({ tokens: 0, usd: 0 }));
  readonly others = recordOf(COST_SOURCES, () => ({ tokens: 0, usd: 0 }));
  costliest: Spending['costliest'] = [];
  /** What a token of the first request costs over the whole run. */
  openingUsdEach = 0;

  constructor(
    private readonly run: SizedRun,
    private readonly costs: CallCost[],
    private readonly prices: AgentPrices,
  ) {}

  /** Backwards, since what a token costs depends on the turns that follow it. */
  conversation(turns: SizedTurn[]): Growth[] {
    const growths = turns.map((turn, index) => growthOf(turn, turns[index - 1]));
    /** What a token that is in this turn's context costs on all later turns, and one that this turn adds. */
    let kept = 0;
    let added = 0;
    for (let index = turns.length - 1; index >= 0; index--) {
      const turn = turns[index] as SizedTurn;
      const { context, growth, estimate = 0 } = growths[index] as Growth;
      const { usage } = turn;
      const rates = this.prices.ratesOf(turn);
      this.calls(turn, index + 1, added);
      if (growths[index + 1]?.growth !== undefined) charge(this.others.messages, turn.text, added);
      charge(this.others.output, usage.output, rates.output);

      const fresh = context - usage.cacheRead;
      const freshCost = freshUsd(usage, rates);
      const inputUsd = freshCost + usage.cacheRead * rates.cacheRead;
      if (growth === undefined) {
        charge(this.others[index === 0 ? 'opening' : 'carried'], context, inputUsd / context + kept);
        if (index === 0 && !turn.subagent) this.openingUsdEach = inputUsd / context + kept;
        [kept, added] = [0, 0];
        continue;
      }
      // The cache holds the start of a request, so the newest tokens are the first to miss it.
      const missed = Math.min(growth, fresh);
      const growthUsd = (missed > 0 ? (missed * freshCost) / fresh : 0) + (growth - missed) * rates.cacheRead;
      added = (growth > 0 ? growthUsd / growth : 0) + kept;
      kept += (inputUsd - growthUsd) / (context - growth);
      charge(this.others.unexplained, growth - estimate, added);
    }
    return growths;
  }

  calls({ calls, subagent }: SizedTurn, turn: number, usdEach: number): void {
    for (const { call, request, reply } of calls) {
      const tool = this.run.tools[call] ?? '';
      const own = getOrAdd(this.tools, tool, () => ({ tool, calls: 0, tokens: 0, usd: 0 }));
      own.calls++;
      charge(own, request + reply, usdEach);
      charge(this.parts.request, request, usdEach);
      const cost = this.costs[call];
      const whole = cost ? cost.reply : 0;
      if (!cost || whole === 0) charge(this.parts.other, reply, usdEach);
      else for (const part of PARTS) charge(this.parts[part], (reply * cost.parts[part]) / whole, usdEach);
      this.costliest.push({ turn, subagent, call, tokens: reply, usd: reply * usdEach });
      if (this.costliest.length > 100 * MOST_REPLIES)
        this.costliest = costliestFirst(this.costliest).slice(0, MOST_REPLIES);
    }
  }
}

function costliestFirst<T extends CostShare>(shares: T[]): T[] {
  return shares.toSorted((a, b) => b.usd - a.usd || b.tokens - a.tokens);
}

function tidied<T extends CostShare>(share: T): T {
  return { ...share, tokens: Math.round(share.tokens), usd: rounded(share.usd) };
}

/** A sum of many requests must not reach the rates of one long request. */
export function unlistedUsd(shares: SizedRun['unlisted'] = [], prices: AgentPrices): number {
  return sum(
    shares.map(({ model, usage, service }) => turnUsd(usage, prices.ratesOf({ model, usage: NO_USAGE, service }))),
  );
}

export function spendingOf(run: SizedRun, costs: CallCost[], prices: AgentPrices): Spending {
  const account = new Account(run, costs, prices);
  const conversations = new Map<number, SizedTurn[]>();
  for (const turn of run.turns) {
    const turns = getOrAdd(conversations, turn.subagent ?? 0, () => []);
    if (contextOf(turn.usage) > 0) turns.push(turn);
    else account.calls(turn, turns.length + 1, 0);
  }
  const growths = new Map([...conversations].map(([subagent, turns]) => [subagent, account.conversation(turns)]));
  account.others.unlisted = {
    usd: unlistedUsd(run.unlisted, prices),
    tokens: sum(run.unlisted?.map(({ usage }) => contextOf(usage) - usage.cacheRead + usage.output) ?? []),
  };
  return {
    firstRequest: run.firstRequest?.map((part) => tidied({ ...part, usd: part.tokens * account.openingUsdEach })),
    tools: costliestFirst([...account.tools.values()]).map(tidied),
    parts: recordOf(CALL_PARTS, (part) => tidied(account.parts[part])),
    others: recordOf(COST_SOURCES, (source) => tidied(account.others[source])),
    costliest: costliestFirst(account.costliest).slice(0, MOST_REPLIES).map(tidied),
    turns: growths.get(0) ?? [],
  };
}
