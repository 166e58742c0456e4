/**
 * count: the one owner of a trial's tokens and times. It assumes one reference tokenizer for every model, so its figures
 * are exact, and it knows no host and no price.
 */
import { getOrAdd, lazy } from '../../base/lists.js';
import type { DriverInfo, ScenarioInfo, Trial } from '../../recording/format.js';
import { type CountedTrial, type Counts, countsOf, piecesOf } from './counts.js';
import { Steadier } from './steady.js';
import { callCost, type Tokens, trialTokens } from './trial.js';

const NO_TOKENS: Tokens = { upfront: 0, requests: 0, replies: 0, files: 0, images: 0, total: 0 };

export interface CountedRound extends CountedTrial {
  tokens: Tokens;
  /** The same count by step and by tool. It is slow for a long reply, so it is made only when it is asked for. */
  counts: () => Counts;
}

/** The rounds of one cell, in their order. */
export function countRounds(
  trials: Trial[],
  scenario: ScenarioInfo,
  { syntax, reference }: DriverInfo,
): CountedRound[] {
  const steadiers = new Map<string | undefined, Steadier>();
  const rounds = trials
    .toSorted((a, b) => a.round - b.round)
    .map((trial) => {
      const costs = reference ? [] : trial.calls.map((call) => callCost(call, syntax));
      const made = (): Steadier => new Steadier(scenario.volatile, trial.folders, syntax.incidental);
      const counted = { trial, costs, syntax, steadier: getOrAdd(steadiers, trial.folders?.join('\n'), made) };
      return { counted, pieces: lazy(() => piecesOf(counted)) };
    });
  return rounds.map(({ counted, pieces }) => {
    const others = rounds.filter((other) => other.counted !== counted && other.counted.trial.status === 'passed');
    return {
      ...counted,
      tokens: reference ? NO_TOKENS : trialTokens(counted.trial, counted.costs),
      counts: lazy(() =>
        countsOf(
          counted.trial,
          pieces(),
          others.map((other) => other.pieces()),
        ),
      ),
    };
  });
}
