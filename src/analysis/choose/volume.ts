/** How many runs the dollars of a report are for. */
import { sum } from '../../base/lists.js';
import type { Header } from '../../recording/format.js';
import { byScenario } from '../../recording/groups.js';
import type { Cell } from '../cell.js';

const DAYS = 30;
const WITHOUT_A_MONTH = 1000;

export interface Volume {
  /** How many runs of a cell's scenario are summed. */
  weightOf: (cell: Cell) => number;
  /** Present when the dollars are for a month. */
  runsADay?: number;
  /** `runsADay` is for all the scenarios together, and not for each. */
  isMix?: boolean;
  /** Names in `runsPerDay` that are not among the scenarios. */
  unknown: string[];
}

export function volumeOf(runsPerDay: Header['pricing']['runsPerDay'], cells: Cell[]): Volume {
  if (typeof runsPerDay === 'number') return { weightOf: () => DAYS * runsPerDay, runsADay: runsPerDay, unknown: [] };
  const given = Object.entries(runsPerDay ?? {});
  const names = byScenario(cells);
  const known = new Map(given.filter(([name]) => names.has(name)));
  const runsADay = sum([...known.values()]);
  const unknown = given.map(([name]) => name).filter((name) => !known.has(name));
  if (runsADay === 0) return { weightOf: () => WITHOUT_A_MONTH, unknown };
  return { weightOf: ({ scenario }) => DAYS * (known.get(scenario.name) ?? 0), runsADay, isMix: true, unknown };
}
