/** The tools of a run, by what they can do. Two are compared only on the tasks that both did. */
import { sum } from '../../base/lists.js';
import { byDriver, byScenario } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { cheapestFirst, type Contest, type Totals, totalsOf } from './totals.js';

/** One tool's results. A task that was not measured is in neither `done` nor `missed`: it is no shortcoming. */
interface Results {
  label: string;
  cells: Cell[];
  done: Cell[];
  missed: Cell[];
  /** Those of `done` in which every tool met the same pages. */
  comparable: Cell[];
}

export interface Entrant extends Results {
  /** A leader can do the most. Another tool can do `less`, or as much but `other` things, or is `unmeasured` on too much. */
  role: 'leader' | 'less' | 'other' | 'unmeasured';
  /** Its results in the comparison. */
  own: Totals;
  /** For a tool that is no leader: the cheapest leader's results on the tasks that both did, if there are any. */
  yardstick?: Totals;
}

export interface Field {
  scenarios: number;
  /** Over the tasks that they all did, with the fewest tokens first. */
  leaders: Totals[];
  /** The leaders, and then the others. */
  entrants: Entrant[];
}

function resultsOf(label: string, cells: Cell[], blocked: Cell[]): Results {
  const done = cells.filter((cell) => cell.ranked && !blocked.includes(cell));
  const missed = cells.filter((cell) => ['failed', 'unsupported'].includes(cell.status) || blocked.includes(cell));
  return { label, cells, done, missed, comparable: done.filter(({ pageDifference }) => !pageDifference) };
}

export function sharedWith(cells: Cell[], others: Cell[]): Cell[] {
  const scenarios = new Set(others.map(({ scenario }) => scenario));
  return cells.filter(({ scenario }) => scenarios.has(scenario));
}

/** A weaker tool is left out, so that it does not narrow the comparison of the others. */
function leadersOf(tools: Results[], contest: Contest): Totals[] {
  const weight = (cells: Cell[]): number => sum(cells.map(contest.weightOf));
  const ablestFirst = tools
    .filter(({ comparable }) => comparable.length > 0)
    .sort(
      (a, b) =>
        weight(b.comparable) - weight(a.comparable) ||
        weight(a.missed) - weight(b.missed) ||
        a.label.localeCompare(b.label, 'en'),
    );
  const doable = ablestFirst[0]?.comparable ?? [];
  let common = doable;
  const leaders = ablestFirst.filter(({ missed, comparable }) => {
    const narrowed = sharedWith(common, comparable);
    // One that was not measured on a few tasks may still join.
    const joins = sharedWith(missed, doable).length === 0 && 2 * weight(narrowed) > weight(doable);
    if (joins) common = narrowed;
    return joins;
  });
  return leaders
    .map(({ label, comparable }) => totalsOf(label, sharedWith(comparable, common), contest))
    .sort((a, b) => a.tokens.total - b.tokens.total);
}

function entrantOf(tool: Results, best: Results, contest: Contest): Entrant {
  const weight = (cells: Cell[]): number => sum(cells.map(contest.weightOf));
  const hasOtherGaps = sharedWith(tool.missed, best.done).length > 0;
  // A task that the best tool never tried does not make it the better one.
  const isWeaker = weight(tool.missed) > weight(best.missed) && weight(tool.comparable) < weight(best.comparable);
  const role = isWeaker ? 'less' : hasOtherGaps ? 'other' : 'unmeasured';
  const shared = sharedWith(tool.comparable, best.comparable);
  if (shared.length === 0) return { ...tool, role, own: totalsOf(tool.label, tool.comparable, contest) };
  const yardstick = totalsOf(best.label, sharedWith(best.comparable, shared), contest);
  return { ...tool, role, own: totalsOf(tool.label, shared, contest), yardstick };
}

/** The `blocked` cells passed, and count as missed. */
export function fieldOf(cells: Cell[], blocked: Cell[], contest: Contest): Field {
  const tools = [...byDriver(cells)].map(([label, own]) => resultsOf(label, own, blocked));
  const leaders = leadersOf(tools, contest);
  const cheapest = cheapestFirst(leaders)[0] ?? leaders[0];
  const best = tools.find(({ label }) => label === cheapest?.label) ?? resultsOf('', [], []);
  const entrants = tools.map((tool): Entrant => {
    const own = leaders.find(({ label }) => label === tool.label);
    return own ? { ...tool, role: 'leader', own } : entrantOf(tool, best, contest);
  });
  const rank = ({ role, comparable }: Entrant): number => (role === 'leader' ? Infinity : comparable.length);
  entrants.sort((a, b) => rank(b) - rank(a) || a.own.tokens.total - b.own.tokens.total);
  return { scenarios: byScenario(cells).size, leaders, entrants };
}
