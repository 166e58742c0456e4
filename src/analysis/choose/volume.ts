/** How many runs the dollars of a report are for. */
import { sum } from '../../base/lists.js';
import { USUAL_RUNS } from '../../base/numbers.js';
import type { Header, WorkingSession } from '../../recording/format.js';
import { byScenario } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { DAYS_A_MONTH } from '../price/month.js';

export interface Volume {
  /** How many runs of a cell's scenario are summed. */
  weightOf: (cell: Cell) => number;
  /** Present when the dollars are for a month. With `session`, it counts sessions. */
  runsADay?: number;
  /** `runsADay` is for all the scenarios together, and not for each. */
  isMix?: boolean;
  /** The tasks run inside such sessions, and not each in a new one. */
  session?: WorkingSession;
  /** Names in `runsPerDay` or `session` that are not among the scenarios. */
  unknown: string[];
}

export function sessionsAMonth({ perDay = 1 }: WorkingSession): number {
  return DAYS_A_MONTH * perDay;
}

/** A scenario with no steps only guards definitions. It is no task, unless the run has nothing else. */
export function tasksAmong(cells: Cell[]): Cell[] {
  const tasks = cells.filter(({ scenario, trial }) => scenario.steps.length > 0 || trial.calls.length > 0);
  return tasks.length > 0 ? tasks : cells;
}

/** `all` are the run's cells, if `cells` are only some of them. A session takes the place of `runsPerDay`. */
export function volumeOf({ runsPerDay, session }: Partial<Header['pricing']>, cells: Cell[], all = cells): Volume {
  const counts = session?.tasks ?? runsPerDay;
  if (typeof counts === 'number') return { weightOf: () => DAYS_A_MONTH * counts, runsADay: counts, unknown: [] };
  const given = Object.entries(counts ?? {});
  const names = byScenario(cells);
  const known = new Map(given.filter(([name]) => names.has(name)));
  const runs = sum([...known.values()]);
  const unknown = given.map(([name]) => name).filter((name) => !all.some(({ scenario }) => scenario.name === name));
  if (runs === 0) return { weightOf: () => USUAL_RUNS, unknown };
  const times = session ? sessionsAMonth(session) : DAYS_A_MONTH;
  const weightOf = ({ scenario }: Cell): number => times * (known.get(scenario.name) ?? 0);
  return { weightOf, runsADay: session ? times / DAYS_A_MONTH : runs, isMix: true, session, unknown };
}
