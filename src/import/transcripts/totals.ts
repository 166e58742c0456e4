/** A host's own totals, which also cover requests that have no line: subagents, side calls and damaged lines. */

import type { AgentRun } from '../../recording/agent-run.js';
import { combined, contextOf, excess, summed, type Usage } from '../../wire/usage.js';

export type ModelUsage = NonNullable<AgentRun['unlisted']>[number];

function byModel(shares: ModelUsage[], model?: number): Usage {
  return summed(shares.filter((share) => share.model === (model ?? share.model)).map(({ usage }) => usage));
}

/** What the totals hold beyond the turns. */
export function beyondTurns(totals: ModelUsage[], turns: ModelUsage[]): ModelUsage[] {
  const billed = turns.filter(({ usage }) => contextOf(usage) > 0);
  // A host may name one model in two ways, so no more is added than is missing over all of them.
  let missing = excess(byModel(totals), byModel(billed));
  return [...new Set(totals.map(({ model }) => model))].flatMap((model) => {
    const usage = combined(excess(byModel(totals, model), byModel(billed, model)), missing, Math.min);
    missing = excess(missing, usage);
    const cacheWrite1h = Math.min(usage.cacheWrite1h, usage.cacheWrite);
    // What is missing from a model's turns was served as the last of them was.
    const service = billed.findLast((turn) => turn.model === model)?.service;
    return contextOf(usage) + usage.output > 0 ? [{ model, usage: { ...usage, cacheWrite1h }, service }] : [];
  });
}
