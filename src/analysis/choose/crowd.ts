/** Which set-up of a `contend` run is safe, and which of those is the cheapest. */
import { largest } from '../../base/lists.js';
import { isMeasured } from '../../recording/crowd.js';
import type { Contention, MeasuredSetup, SetupResult } from '../count/contention.js';

export interface CrowdChoice {
  figures: Contention;
  mostAgents: number;
  /** The results in which the agents kept their pages apart, and those in which they kept their cookies apart too. */
  apart: SetupResult[];
  safe: SetupResult[];
  /** At the most agents: the set-ups that were safe with every number of agents. */
  alwaysSafe: MeasuredSetup[];
  cheapest?: MeasuredSetup;
  cheapestBy: 'memory' | 'tokens';
}

/** Every agent read its own page, and met no error. */
function keepsPagesApart(result: SetupResult): boolean {
  return isMeasured(result) && [result, result.staggered].every(({ wrongPages, errors }) => wrongPages + errors === 0);
}

/** It keeps cookies apart too. */
export function isSafe(result: SetupResult): boolean {
  return keepsPagesApart(result) && isMeasured(result) && result.leakedCookies + result.staggered.leakedCookies === 0;
}

export function chooseSetUp(figures: Contention): CrowdChoice {
  const { results } = figures;
  const mostAgents = Math.max(...results.map(({ agents }) => agents));
  const alwaysSafe = results
    .filter(isMeasured)
    .filter(({ agents }) => agents === mostAgents)
    .filter(({ label }) => results.filter((result) => result.label === label).every(isSafe));
  const cheapestBy = alwaysSafe.every(({ memoryMiB }) => memoryMiB !== undefined) ? 'memory' : 'tokens';
  const costOf = ({ memoryMiB = 0, tokens, tasks }: MeasuredSetup): number =>
    cheapestBy === 'memory' ? memoryMiB : tokens.total / tasks;
  return {
    figures,
    mostAgents,
    apart: results.filter(keepsPagesApart),
    safe: results.filter(isSafe),
    alwaysSafe,
    cheapest: largest(alwaysSafe, (result) => -costOf(result)),
    cheapestBy,
  };
}
