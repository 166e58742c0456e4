/** What a choice leaves out, and why. */
import { groupBy } from '../../base/lists.js';
import { byDriver, byScenario } from '../../recording/groups.js';
import type { Warning } from '../../recording/warning.js';
import type { Cell } from '../cell.js';
import { isAvailable } from '../price/bill.js';
import { price } from '../price/price.js';
import type { Terms } from '../price/terms.js';
import { IMAGES_DROPPED, OVER_WINDOW, REPLY_SHORTENED } from '../price/warnings.js';
import type { Totals } from './totals.js';

export interface LeftOut {
  tool: string;
  why:
    | 'cannot-do'
    | 'error-reply'
    | 'host-cannot-run'
    | 'fails-in-host'
    | 'not-measured'
    | 'different-pages'
    | 'costs-more'
    | 'longer-text';
  scenarios: string[];
  /** With `fails-in-host`: the bill's warning. */
  warning?: Warning;
}

type Omission = Pick<LeftOut, 'why' | 'warning'>;

/** A run goes on after a cut reply, and after a compaction. A dropped picture is no loss when the task only saves it. */
function hostProblem(cell: Cell, terms: Terms): Omission | undefined {
  const bill = price(cell, terms);
  if (!isAvailable(bill)) return { why: 'host-cannot-run' };
  const harmless = [
    REPLY_SHORTENED,
    ...(terms.host.context.compaction ? [OVER_WINDOW] : []),
    ...(cell.needsPictures ? [] : [IMAGES_DROPPED]),
  ];
  const warning = bill.warnings.find(({ code }) => !harmless.includes(code));
  return warning && { why: 'fails-in-host', warning };
}

/** The cells that passed with an error for a reply. Of one tool the cost is wanted all the same, beside the warning. */
export function brokenIn(cells: Cell[]): Cell[] {
  return byDriver(cells).size > 1 ? cells.filter(({ errorReply }) => errorReply) : [];
}

/** The cells that passed, and that would not work on this host. */
export function blockedIn(cells: Cell[], terms: Terms): Cell[] {
  // Of one tool the cost is wanted all the same, beside the warning.
  const isCompared = byDriver(cells).size > 1;
  return cells.filter((cell) => {
    const problem = cell.ranked && hostProblem(cell, terms);
    return problem && (isCompared || !problem.warning);
  });
}

/** In merged runs, a tool may have no cell for a task. */
function whyLeftOut(cell: Cell | undefined, terms: Terms): Omission | undefined {
  if (!cell || cell.status === 'not-measured') return { why: 'not-measured' };
  if (cell.status !== 'passed') return { why: 'cannot-do' };
  if (cell.errorReply) return { why: 'error-reply' };
  return hostProblem(cell, terms) ?? (cell.pageDifference ? { why: 'different-pages' } : undefined);
}

/** One entry for each tool and cause. `beaten` are the tools that clearly cost more. */
export function leftOutOf(cells: Cell[], beaten: { own: Totals; why: LeftOut['why'] }[], terms: Terms): LeftOut[] {
  const tasks = [...byScenario(cells).keys()];
  const ofCells = [...byDriver(cells)].flatMap(([tool, own]) => {
    const results = byScenario(own);
    const causes = tasks.flatMap((task) => {
      const cause = whyLeftOut(results.get(task)?.[0], terms);
      return cause ? [{ task, cause }] : [];
    });
    return [...groupBy(causes, ({ cause }) => cause.why).values()].map(
      (same): LeftOut => ({ tool, ...(same[0]?.cause as Omission), scenarios: same.map(({ task }) => task) }),
    );
  });
  const ofCost = beaten.map(
    ({ own, why }): LeftOut => ({ tool: own.label, why, scenarios: [...byScenario(own.cells).keys()] }),
  );
  return [...ofCells, ...ofCost];
}
