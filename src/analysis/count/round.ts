/**
 * count: the one owner of a trial's tokens and times. It assumes one reference tokenizer for every model, so its figures
 * are exact, and it knows no host and no price.
 */
import { getOrAdd, lazy } from '../../base/lists.js';
import type { DriverInfo, ScenarioInfo, Trial } from '../../recording/format.js';
import { type Basis, type CountedTrial, type Counts, countsOf } from './counts.js';
import type { Steadier } from './steady.js';
import { steadierFor } from './steady.js';
import { callCost, type Tokens, trialTokens } from './trial.js';

const NO_TOKENS: Tokens = { upfront: 0, requests: 0, replies: 0, files: 0, images: 0, total: 0 };

export interface CountedRound extends CountedTrial {
  tokens: Tokens;
  /** The same count by step and by tool. It is slow for a long reply, so it is made only when it is asked for. */
  counts: Record<Basis, () => Counts>;
}

/** The rounds of one cell, in their order. */
export function countRounds(
  trials: Trial[],
  scenario: ScenarioInfo,
  { syntax, reference }: DriverInfo,
): CountedRound[] {
  const steadiers = new Map<string | undefined, Steadier>();
  return trials
    .toSorted((a, b) => a.round - b.round)
    .map((trial) => {
      const costs = reference ? [] : trial.calls.map((call) => callCost(call, syntax));
      const steadier = getOrAdd(steadiers, trial.folders?.join('\n'), () => steadierFor(trial, syntax, scenario));
      const counted = { trial, costs, syntax, steadier };
      return {
        ...counted,
        tokens: reference ? NO_TOKENS : trialTokens(trial, costs),
        counts: { exact: lazy(() => countsOf(counted, 'exact')), steady: lazy(() => countsOf(counted, 'steady')) },
      };
    });
}
