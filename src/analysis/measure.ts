/**
 * analysis: turns a recording into counts, bills and verdicts. It assumes only what the recording and the catalog say,
 * and touches no file, process or clock, so the same recording gives the same figures on any machine.
 */

import { groupBy } from '../base/lists.js';
import type { Header } from '../recording/format.js';
import type { Merged } from '../recording/merge.js';
import type { Catalog, Pairing } from '../spec/catalog/catalog.js';
import { type Cell, cellOf } from './cell.js';
import { type Contention, contentionOf } from './count/contention.js';
import { pageDifference } from './page-difference.js';
import { warningsOf } from './warnings.js';

/** A recording with every meter applied. Reports and the gate read this. */
export interface MeasuredRun {
  header: Header;
  /** The header of each run that was merged into this one. */
  runs: Header[];
  partial: boolean;
  missingShards: string[];
  cells: Cell[];
  catalog: Catalog;
  pairings: Pairing[];
  /** The figures of a `contend` run, which has no cells. */
  contention?: Contention;
}

/** Counting can take seconds, so `betweenCells` gives the caller a turn. */
export async function measure(
  recording: Merged,
  catalog: Catalog,
  { models, hosts }: { models: string[]; hosts: string[] },
  betweenCells: () => Promise<void>,
): Promise<MeasuredRun> {
  const { header, runs, partial, missingShards } = recording;
  const withRuns = recording.trials.map((trial, index) => ({ trial, run: recording.runOf[index] ?? 0 }));
  const grouped = groupBy(withRuns, ({ trial }) => `${trial.scenario}\n${trial.label}`);
  const pricing = { catalog, pairings: catalog.pairings(models, hosts), at: new Date(header.startedAt) };
  const cells: Cell[] = [];
  const run = { header, runs, partial, missingShards, cells, catalog, pairings: pricing.pairings };
  if (header.kind === 'contend') return { ...run, contention: contentionOf(recording) };
  for (const scenario of header.scenarios) {
    for (const driver of header.drivers) {
      const group = grouped.get(`${scenario.name}\n${driver.label}`);
      if (!group) continue;
      const [trials, index] = [group.map(({ trial }) => trial), group[0]?.run ?? 0];
      cells.push(cellOf(scenario, driver, trials, { ...pricing, timed: runs[index]?.timed ?? false, run: index }));
      await betweenCells();
    }
    const row = cells.filter((cell) => cell.scenario === scenario && cell.ranked);
    const difference = pageDifference(row);
    for (const cell of difference ? row : []) cell.pageDifference = difference;
  }
  for (const cell of cells) cell.warnings = warningsOf(cell);
  return run;
}
