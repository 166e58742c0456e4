/** How the user's own sessions start, and in which style their agent works, from a run of `live --host`. */
import { median } from 'simple-statistics';
import type { StoredSetup } from '../../../spec/catalog/forecast.js';
import { contextOf, type Usage } from '../../../wire/usage.js';
import type { MeasuredRun } from '../../measure.js';
import { termsOf } from '../terms.js';
import { billerFor, startingCost } from '../upfront.js';
import { trialsOf } from './trials.js';

export function cacheIn(usages: Usage[]): '5m' | '1h' | undefined {
  if (usages.some(({ cacheWrite1h }) => cacheWrite1h > 0)) return '1h';
  return usages.some(({ cacheWrite }) => cacheWrite > 0) ? '5m' : undefined;
}

/** Undefined for any other run. A stream that has only totals gives no sizes. */
export function setupOfRun(run: MeasuredRun): StoredSetup['transcript'] {
  const cells = run.cells.filter(({ agent }) => agent?.run.live?.inHost);
  const host = cells[0]?.agent?.run.host;
  if (!host) return undefined;
  const starts = cells.flatMap(({ rounds }) =>
    rounds.flatMap(({ agent, conversation: { server, upfront } }) => {
      const usages =
        agent?.run.turns.filter(({ subagent, usage }) => !subagent && contextOf(usage) > 0).map(({ usage }) => usage) ??
        [];
      const model = run.catalog.knownModel(agent?.bill.model ?? '');
      if (!usages[0] || !model) return [];
      const listing = startingCost(
        billerFor(termsOf(run.catalog.pairing(host, model), run.at))([{ server, upfront }]),
      ).tokens;
      return { usages, firstRequest: Math.max(0, contextOf(usages[0]) - listing) };
    }),
  );
  const styles = new Set(cells.flatMap((cell) => trialsOf(cell, run)?.style ?? []));
  return {
    host,
    // Trials follow each other at once, so they do not show how warm a usual session's cache is.
    firstRequest: starts.length > 0 ? Math.round(median(starts.map(({ firstRequest }) => firstRequest))) : undefined,
    cache: cacheIn(starts.flatMap(({ usages }) => usages)),
    style: styles.size === 1 ? [...styles][0] : undefined,
  };
}
