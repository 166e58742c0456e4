/**
 * count: the one owner of a trial's tokens and times. It assumes one reference tokenizer for every model, so its figures
 * are exact, and it knows no host and no price.
 */
import { lazy } from '../../base/lists.js';
import type { DriverInfo, ScenarioInfo, Trial } from '../../recording/format.js';
import { type Basis, type CountedTrial, type Counts, countsOf } from './counts.js';
import { steadierFor } from './steady.js';
import { callCost, type Tokens, trialTokens } from './trial.js';

const NO_TOKENS: Tokens = { upfront: 0, requests: 0, replies: 0, files: 0, images: 0, total: 0 };

export interface CountedRound extends CountedTrial {
  tokens: Tokens;
  /** The same count by step and by tool. It is slow for a long reply, so it is made only when it is asked for. */
  counts: Record<Basis, () => Counts>;
}

export function countRound(trial: Trial, scenario: ScenarioInfo, { syntax, reference }: DriverInfo): CountedRound {
  const costs = reference ? [] : trial.calls.map((call) => callCost(call, syntax));
  const counted = { trial, costs, syntax, steadier: steadierFor(trial, syntax, scenario) };
  return {
    ...counted,
    tokens: reference ? NO_TOKENS : trialTokens(trial, costs),
    counts: { exact: lazy(() => countsOf(counted, 'exact')), steady: lazy(() => countsOf(counted, 'steady')) },
  };
}
