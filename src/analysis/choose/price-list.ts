/** Each task's bills on one host, with the choice that would hold for that task alone. */
import { byScenario } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import type { Estimate, Unavailable } from '../price/bill.js';
import { price } from '../price/price.js';
import type { Terms } from '../price/terms.js';
import { choose } from './choose.js';

export interface PriceRow {
  cell: Cell;
  bill: Estimate | Unavailable;
  /** Its forecast is clearly the lowest in its task. */
  leads: boolean;
  /** For the task's lowest forecast, when its shortest path is the lowest too. */
  breakEvenTurns?: number;
}

export interface PriceList {
  terms: Terms;
  rows: PriceRow[];
}

export function priceListOf(cells: Cell[], terms: Terms): PriceList {
  const rows = [...byScenario(cells.filter(({ ranked }) => ranked)).values()].flatMap((task) => {
    const { verdict, pair, tool, breakEven } = choose(task, terms);
    return task.map((cell) => ({
      cell,
      bill: price(cell, terms),
      leads: !!pair && verdict === 'use' && tool === cell.driver.label,
      breakEvenTurns: (breakEven?.first.label === cell.driver.label && breakEven.turns) || undefined,
    }));
  });
  return { terms, rows };
}
