/** One real agent's run, measured. */

import { sum } from '../../../base/lists.js';
import { rounded, whole } from '../../../base/numbers.js';
import type { CallCost } from '../../../recording/meter.js';
import { warnIf, type Warning } from '../../../recording/warning.js';
import type { Pairing } from '../../../spec/catalog/catalog.js';
import { contextOf, totalUsage } from '../../../wire/usage.js';
import type { Bill } from '../bill.js';
import { turnUsd } from '../rates.js';
import { type AgentPrices, agentPrices, RESELLER_PRICE } from './rates.js';
import { type Spending, spendingOf, unlistedUsd } from './spending.js';
import type { SizedRun, SizedTurn } from './turn-sizes.js';

/** The codes of the warnings that say that a real run's dollars are too low. */
export const UNDERSTATING = [
  'no-result-line',
  'subagent-output',
  'output-undercounted',
  'unpriced-usage',
  'no-total',
  'subagent-unlisted',
  'host-stopped',
];
/** With these, a request may be missing, unless the host's own totals cover it. */
const LOSING = ['summary-unbilled', 'line-cut', 'line-damaged', 'line-too-long'];

export interface AgentRound {
  run: SizedRun;
  /** The provider's own figures, subagents included. */
  bill: Bill;
  calls: number;
  spending: Spending;
  subagents: { count: number; turns: number; usd: number };
  unpriced: string[];
  /** Its dollars leave out something that was paid for. */
  isLow: boolean;
  /** How much more it would have cost if its first request had found nothing in the cache. */
  coldExtraUsd: number;
  /** The log has one total, so no call has dollars of its own. */
  hasOnlyTotals: boolean;
  /** The part of its dollars that an earlier run of the same import has too. */
  repeatedUsd: number;
}

function usdOf(turns: SizedTurn[], prices: AgentPrices): number {
  return rounded(sum(turns.map((turn) => turnUsd(turn.usage, prices.ratesOf(turn)))));
}

function asIfCold(turn: SizedTurn): SizedTurn {
  const { input, cacheWrite, cacheWrite1h, cacheRead } = turn.usage;
  const written = { cacheWrite: cacheWrite + cacheRead, cacheWrite1h: cacheWrite1h && cacheWrite1h + cacheRead };
  return {
    ...turn,
    usage: { ...turn.usage, ...(cacheWrite > 0 ? written : { input: input + cacheRead }), cacheRead: 0 },
  };
}

/** Its turns only stand for its calls. */
function hasOnlyTotals({ notes }: SizedRun): boolean {
  return notes.some(({ code }) => code === 'totals-only');
}

function withoutUsageIn(run: SizedRun): number {
  return hasOnlyTotals(run) ? 0 : run.turns.filter(({ usage }) => contextOf(usage) === 0).length;
}

export function agentRound(run: SizedRun, costs: CallCost[], pairings: Pairing[], at: Date): AgentRound {
  const prices = agentPrices(run, pairings, at);
  const spending = spendingOf(run, costs, prices);
  const billed = run.turns.filter(({ usage }) => contextOf(usage) > 0);
  const delegated = billed.filter(({ subagent }) => subagent);
  const context = spending.turns.map((turn) => turn.context);
  const model =
    run.models[billed.find(({ subagent }) => !subagent)?.model ?? run.unlisted?.[0]?.model ?? 0]?.id ?? 'unknown';
  const notes = [...run.notes, ...prices.warnings];
  const hasGap = withoutUsageIn(run) > 0 || notes.some(({ code }) => LOSING.includes(code));
  const bill: Bill = {
    model,
    host: run.host,
    name: `${model} in ${run.host}${prices.warnings.some(({ code }) => code === RESELLER_PRICE) ? " (at a reseller's price)" : ''}`,
    turns: billed.length,
    peakContext: context.reduce((peak, size) => Math.max(peak, size), 0),
    ...totalUsage([...billed, ...(run.unlisted ?? [])].map(({ usage }) => usage)),
    usd: rounded(usdOf(billed, prices) + spending.others.unlisted.usd),
    context,
    warnings: notes.filter(({ code }) => UNDERSTATING.includes(code)),
  };
  return {
    run: { ...run, notes },
    bill,
    calls: sum(run.turns.map(({ calls }) => calls.length)),
    spending,
    subagents: {
      count: new Set(delegated.map(({ subagent }) => subagent)).size,
      turns: delegated.length,
      usd: usdOf(delegated, prices),
    },
    unpriced: prices.unpriced,
    isLow: bill.warnings.length > 0 || (hasGap && !notes.some(({ code }) => code === 'unlisted-usage')),
    coldExtraUsd: usdOf(billed.slice(0, 1).map(asIfCold), prices) - usdOf(billed.slice(0, 1), prices),
    hasOnlyTotals: hasOnlyTotals(run),
    repeatedUsd:
      usdOf(
        billed.filter(({ repeated }) => repeated),
        prices,
      ) +
      unlistedUsd(
        run.unlisted?.filter(({ repeated }) => repeated),
        prices,
      ),
  };
}

export function agentWarnings({ run, subagents, unpriced }: AgentRound): Warning[] {
  const withoutUsage = withoutUsageIn(run);
  return [
    ...unpriced.map((id) => ({
      code: 'no-price',
      message:
        id === 'unknown'
          ? 'The transcript names no model, so the run has tokens and no cost. Import it again with --model.'
          : `There is no listed price for "${id}", so the run has tokens and no cost. Give the model a price in toolmeter.yaml, and import again.`,
    })),
    ...warnIf(
      subagents.count,
      'subagents',
      `Subagents took ${whole(subagents.turns)} of the turns. They are in every total, and not in the context turn by turn.`,
    ),
    ...warnIf(
      withoutUsage,
      'no-usage',
      `The transcript has no usage for ${whole(withoutUsage)} of its turns, which are ${run.unlisted ? "billed only as far as the host's totals cover them" : 'not in the bill'}.`,
    ),
    ...warnIf(
      run.byLength,
      'by-length',
      "This import is large, so it keeps no text. The dollars are the provider's counts. Each call's share comes from its length and from how much its turn grew. For exact sizes, import one session.",
    ),
    ...warnIf(
      run.folded && !run.byLength,
      'calls-summed',
      `The text of the first ${whole(run.folded?.from ?? 0)} calls is kept. Later ones are counted in full, and kept as one sum for each tool.`,
    ),
    ...run.notes,
  ];
}
