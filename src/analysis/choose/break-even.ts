/** How much room the tool with the lowest forecast has on the shortest path. This puts no tool in another place. */
import { largest, recordOf, sum } from '../../base/lists.js';
import { byScenario } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { type Estimate, isAvailable, type UsdByLookUp } from '../price/bill.js';
import { LOOK_UPS } from '../price/path.js';
import { price } from '../price/price.js';
import { sharedWith } from './field.js';
import { cheapestFirst, type Contest, sharesIn, type Totals } from './totals.js';

const LEVEL = 0.01;

interface PathCost {
  label: string;
  /** For one run of each task, or an average run of a mix. */
  usd: UsdByLookUp;
}

export interface BreakEven {
  first: PathCost;
  /** The tool whose path comes nearest, or is lower. */
  second: PathCost;
  /** The first's path against the second's. It is `either` when that depends on the look-up. */
  standing: 'lower' | 'level' | 'higher' | 'either';
  /** The fewest extra turns in each task that would make the first's path the more expensive one. */
  turns: number;
  tasks: number;
}

export function breakEvenOf(tools: Totals[], contest: Contest): BreakEven | undefined {
  const [first, rival] = cheapestFirst(tools);
  // The shortest paths are each in a new session.
  if (!first || !rival || contest.session) return undefined;
  const billsOf = (cells: Cell[]): Estimate[] => cells.map((cell) => price(cell, contest.terms)).filter(isAvailable);
  // A reply that the host cut makes the shortest path look cheaper than a shorter reply would.
  const warned = tools
    .flatMap(({ cells }) => cells)
    .filter((cell) => billsOf([cell]).some(({ warnings }) => warnings[0]));
  const flawed = byScenario(warned);
  const tasks = first.cells.filter(({ scenario }) => !flawed.has(scenario.name));
  const shareOf = sharesIn(tasks, contest);
  const total = (cells: Cell[], usdOf: (bill: Estimate) => number): number =>
    sum(sharedWith(cells, tasks).flatMap((cell) => billsOf([cell]).map((bill) => usdOf(bill) * shareOf(cell))));
  const pathOf = ({ label, cells }: Totals): PathCost => ({
    label,
    usd: recordOf(LOOK_UPS, (lookUp) => total(cells, ({ pathUsd }) => pathUsd[lookUp])),
  });
  const own = pathOf(first);
  const gapsTo = ({ usd }: PathCost): number[] => LOOK_UPS.map((lookUp) => usd[lookUp] - own.usd[lookUp]);
  const others = tools.filter((tool) => tool !== first).map(pathOf);
  const second = largest(others, (other) => -Math.min(...gapsTo(other)));
  const turnUsd = total(tasks, ({ extraTurnUsd }) => extraTurnUsd);
  if (!second || turnUsd === 0) return undefined;

  const room = Math.min(...gapsTo(second));
  const isLevel = LOOK_UPS.some((lookUp) => second.usd[lookUp] <= own.usd[lookUp] * (1 + LEVEL));
  const ifBehind = gapsTo(second).every((gap) => gap < 0) ? 'higher' : 'either';
  const standing = room < 0 ? ifBehind : isLevel ? 'level' : 'lower';
  return { first: own, second, standing, turns: Math.max(0, Math.ceil(room / turnUsd)), tasks: tasks.length };
}
