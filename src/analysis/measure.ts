/** The first stage of the analysis, which is all that the gate needs: each cell, counted and priced. */
import { groupBy } from '../base/lists.js';
import type { Header } from '../recording/format.js';
import type { Merged } from '../recording/merge.js';
import type { Catalog } from '../spec/catalog/catalog.js';
import { type Cell, cellOf, type Pricing } from './cell.js';
import { errorReplyIn } from './count/error-reply.js';
import { pageDifference } from './count/page-difference.js';
import { termsOf } from './price/terms.js';
import { warningsOf } from './warnings.js';

export interface MeasuredRun extends Pricing {
  header: Header;
  /** The header of each run that was merged into this one. */
  runs: Header[];
  partial: boolean;
  missingShards: string[];
  /** A run of `contend` has none. */
  cells: Cell[];
}

/** Counting can take seconds, so `betweenCells` gives the caller a turn. */
export async function measure(
  recording: Merged,
  catalog: Catalog,
  betweenCells?: () => Promise<void>,
): Promise<MeasuredRun> {
  const { header, runs, partial, missingShards } = recording;
  const withRuns = recording.trials.map((trial, index) => ({ trial, run: recording.runOf[index] ?? 0 }));
  const grouped = groupBy(withRuns, ({ trial }) => `${trial.scenario}\n${trial.label}`);
  const at = new Date(header.startedAt);
  const terms = catalog.pairings(header.pricing.models, header.pricing.hosts).map((pairing) => termsOf(pairing, at));
  const pricing = { catalog, terms, at };
  const cells: Cell[] = [];
  for (const scenario of header.kind === 'contend' ? [] : header.scenarios) {
    const row: Cell[] = [];
    for (const driver of header.drivers) {
      const group = grouped.get(`${scenario.name}\n${driver.label}`);
      if (!group) continue;
      const trials = group.map(({ trial }) => trial);
      const run = group[0]?.run ?? 0;
      row.push(cellOf(scenario, driver, trials, { ...pricing, timed: runs[run]?.timed ?? false, run }));
      await betweenCells?.();
    }
    const difference = pageDifference(row);
    for (const cell of row) {
      if (cell.ranked) cell.pageDifference = difference;
      const rivals = row.filter((other) => other !== cell && other.ranked).map(({ trial }) => trial);
      if (cell.ranked && header.kind === 'replay') cell.errorReply = errorReplyIn(cell.trial, scenario, rivals);
      cell.warnings = warningsOf(cell);
    }
    cells.push(...row);
  }
  return { header, runs, partial, missingShards, cells, ...pricing };
}
