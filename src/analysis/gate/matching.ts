/** Which cell of a baseline stands for which cell of a run. The order in which drivers were named plays no part. */
import type { Cell } from '../cell.js';
import type { MeasuredRun } from '../measure.js';
import type { Baseline, BaselineCell } from './baseline.js';

/** Whether flags chose the run's scenarios, and its drivers. The gate then judges and updates only those. */
export interface Scope {
  scenarios?: boolean;
  drivers?: boolean;
  /** The baseline is a commit, which cannot be updated. */
  isOpenEnded?: boolean;
  /** The caller will say why some cells of the commit cannot be compared. */
  hasGaps?: boolean;
}

/** The same driver file at the same version if there is one, else at its latest: comparing versions is the point. */
export function counterpart(cell: Cell, { cells }: MeasuredRun, baseline: Baseline): BaselineCell | undefined {
  const { name, file, label } = cell.driver;
  const named = baseline.cells.filter(({ scenario, driver }) => scenario === cell.scenario.name && driver === name);
  const ofLabel = (some: BaselineCell[]): BaselineCell | undefined => some.find((each) => each.label === label);

  const taken = new Set(cells.filter(({ driver }) => driver.name === name).map(({ driver }) => driver.file));
  const free = named.filter((each) => !taken.has(each.file));
  const ofFile = named.filter((each) => each.file === file);
  // A file that was renamed or moved is recognised only when no other could be meant.
  const candidates = ofFile.length > 0 ? ofFile : new Set(free.map((each) => each.file)).size === 1 ? free : [];
  const ofVersion = candidates.filter(({ version }) => version === cell.version);
  const byVersion = candidates.toSorted((a, b) => a.version.localeCompare(b.version, 'en', { numeric: true }));
  return ofLabel(ofVersion) ?? ofVersion[0] ?? byVersion.at(-1);
}

/** The baseline's cells that no cell of the run stands for: those that the flags left out, and those that have gone. */
export function unmatchedCells(
  run: MeasuredRun,
  baseline: Baseline,
  scope: Scope,
): Record<'leftOut' | 'gone', BaselineCell[]> {
  const matched = new Set(run.cells.map((cell) => counterpart(cell, run, baseline)));
  const isLeftOut = ({ scenario, driver, file }: BaselineCell): boolean => {
    const isRun = run.header.scenarios.some(({ name }) => name === scenario);
    const isNamed = run.header.drivers.some((each) => each.name === driver && (each.file === file || !file));
    return (!!scope.scenarios && !isRun) || (!!scope.drivers && (isRun || !isNamed));
  };
  const unmatched = baseline.cells.filter((cell) => !matched.has(cell));
  return { leftOut: unmatched.filter(isLeftOut), gone: unmatched.filter((cell) => !isLeftOut(cell)) };
}
