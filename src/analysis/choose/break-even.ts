/** How much room the tool with the lowest forecast has on the shortest path. This puts no tool in another place. */
import { largest, recordOf, sum } from '../../base/lists.js';
import { byScenario } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { type Estimate, isAvailable, LOOK_UPS, type UsdByLookUp } from '../price/bill.js';
import { price } from '../price/price.js';
import type { Terms } from '../price/terms.js';
import { sharedWith } from './field.js';
import type { Lead } from './lead.js';
import type { Totals } from './totals.js';

const LEVEL = 0.01;

interface PathCost {
  label: string;
  /** For one run of each task. */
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

export function breakEvenOf({ first }: Lead, tools: Totals[], terms: Terms): BreakEven | undefined {
  const billsOf = (cells: Cell[]): Estimate[] => cells.map((cell) => price(cell, terms)).filter(isAvailable);
  // A reply that the host cut makes the shortest path look cheap, though the agent has not seen what it needs.
  const warned = tools
    .flatMap(({ cells }) => cells)
    .filter((cell) => billsOf([cell]).some(({ warnings }) => warnings[0]));
  const flawed = byScenario(warned);
  const tasks = first.cells.filter(({ scenario }) => !flawed.has(scenario.name));
  const pathOf = ({ label, cells }: Totals): PathCost => {
    const bills = billsOf(sharedWith(cells, tasks));
    return { label, usd: recordOf(LOOK_UPS, (lookUp) => sum(bills.map(({ pathUsd }) => pathUsd[lookUp]))) };
  };
  const own = pathOf(first);
  const gapsTo = ({ usd }: PathCost): number[] => LOOK_UPS.map((lookUp) => usd[lookUp] - own.usd[lookUp]);
  const others = tools.filter((tool) => tool !== first).map(pathOf);
  const second = largest(others, (other) => -Math.min(...gapsTo(other)));
  const turnUsd = sum(billsOf(tasks).map(({ extraTurnUsd }) => extraTurnUsd));
  if (!second || turnUsd === 0) return undefined;

  const room = Math.min(...gapsTo(second));
  const isLevel = LOOK_UPS.some((lookUp) => second.usd[lookUp] <= own.usd[lookUp] * (1 + LEVEL));
  const ifBehind = gapsTo(second).every((gap) => gap < 0) ? 'higher' : 'either';
  const standing = room < 0 ? ifBehind : isLevel ? 'level' : 'lower';
  return { first: own, second, standing, turns: Math.max(0, Math.ceil(room / turnUsd)), tasks: tasks.length };
}
