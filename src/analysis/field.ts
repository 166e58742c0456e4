/** The tools of a run, by what they can do. */
import { sum } from '../base/lists.js';
import type { Cell } from './cell.js';
import {
  byDriver,
  byScenario,
  type DriverTotals,
  isComparable,
  missesIn,
  rankDrivers,
  sharedWith,
  totalsOf,
  type Weight,
} from './compare.js';
import { ROUNDS_FOR_INTERVAL, timingOf } from './count/latency.js';
import { CLEAR_LEAD, forecastLeadOf } from './lead.js';

/** One tool's place in the comparison. */
export interface Entrant {
  label: string;
  /** A leader can do the most. Another tool can do `less`, or as much but `other` things, or is `unmeasured` on too much. */
  role: 'leader' | 'less' | 'other' | 'unmeasured';
  cells: Cell[];
  /** Its results in the comparison. */
  own: DriverTotals;
  /** For a tool that is no leader: the cheapest leader's results on the scenarios that both passed, if there are any. */
  yardstick?: DriverTotals;
}

export interface Field {
  scenarios: number;
  /** Over the scenarios that they all passed. */
  leaders: DriverTotals[];
  /** The leaders, and then the others. */
  entrants: Entrant[];
}

/** The cells' first bills say which leader is the cheapest. */
export function fieldOf(cells: Cell[], weightOf: Weight): Field {
  const [leaders, drivers] = [rankDrivers(cells, weightOf), byDriver(cells)];
  const cheapest = (forecastLeadOf(leaders, 0, weightOf)?.first ?? leaders[0])?.label ?? '';
  const best = drivers.get(cheapest) ?? [];
  const missed = (some: Cell[]): number => sum(missesIn(some).map(weightOf));
  const entrants = [...drivers].map(([label, own]): Entrant => {
    const leader = leaders.find((each) => each.label === label);
    if (leader) return { label, role: 'leader', cells: own, own: leader };
    const hasOtherGaps = missesIn(own).some(({ scenario }) =>
      best.some((cell) => cell.scenario === scenario && cell.ranked),
    );
    const role = missed(own) > missed(best) ? 'less' : hasOtherGaps ? 'other' : 'unmeasured';
    const shared = sharedWith(own, best);
    if (shared.length === 0) return { label, role, cells: own, own: totalsOf(label, own.filter(isComparable)) };
    return {
      label,
      role,
      cells: own,
      own: totalsOf(label, shared),
      yardstick: totalsOf(cheapest, sharedWith(best, own)),
    };
  });
  const rank = ({ role, cells: own }: Entrant): number =>
    role === 'leader' ? Infinity : own.filter(isComparable).length;
  entrants.sort((a, b) => rank(b) - rank(a) || a.own.tokens.total - b.own.tokens.total);
  return { scenarios: byScenario(cells).size, leaders, entrants };
}

/** By round: the milliseconds of starting and of all calls. */
function timesOf({ latencies, startups }: DriverTotals): number[] {
  return latencies.map((ms, round) => ms + (startups[round] ?? 0));
}

export function timeOf(totals: DriverTotals): number | undefined {
  const times = timesOf(totals);
  return times.length > 0 ? timingOf(times).median : undefined;
}

/** The tool whose slowest round is clearly faster than the fastest round of each other, if they ran in one run. */
export function clearlyFastest(tools: DriverTotals[]): DriverTotals | undefined {
  const runs = new Set(tools.flatMap(({ cells }) => cells.map(({ run }) => run)));
  if (runs.size > 1 || tools.some(({ latencies }) => latencies.length < ROUNDS_FOR_INTERVAL)) return undefined;
  return tools.find((tool) =>
    tools.every((other) => other === tool || Math.min(...timesOf(other)) > CLEAR_LEAD * Math.max(...timesOf(tool))),
  );
}
