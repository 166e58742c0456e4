/** What each tool adds to the user's working session, on each host. */
import { NO_PRICE, rounded } from '../../base/numbers.js';
import type { WorkingSession } from '../../recording/format.js';
import { byDriver } from '../../recording/groups.js';
import type { Warning } from '../../recording/warning.js';
import type { Cell } from '../cell.js';
import { isAvailable } from '../price/bill.js';
import { price } from '../price/price.js';
import { meanCostOfSession, type SessionCost, type SessionPlan, sessionTokens } from '../price/session.js';
import type { Terms } from '../price/terms.js';
import { windowWarning } from '../price/warnings.js';
import { inOneConfiguration } from './configuration.js';
import { blockedIn, brokenIn } from './left-out.js';
import { meanBy, sessionPlans } from './spend.js';
import { sessionsAMonth } from './volume.js';

/** A figure that cannot be given is NaN, which summary.json has as null. */
export interface PerSession {
  driver: string;
  host: string;
  model: string;
  addedUsd: number;
  monthUsd: number;
  /** The tool's own text that one session puts in the context. */
  tokens: number;
  windowShare: number;
  /** The mean number that the tool adds to one session. */
  compactions: number;
  /** The session's tasks that the tool did not do, or cannot do in this host. With any, it has no figures. */
  missing: string[];
  /** The session's tasks that the run did not have. They are in no tool's figures. */
  notRun: string[];
  warnings: Warning[];
}

type Figures = Omit<PerSession, 'driver' | 'host' | 'model' | 'missing' | 'notRun'>;

const NO_FIGURES: Figures = {
  addedUsd: NO_PRICE,
  monthUsd: NO_PRICE,
  tokens: Number.NaN,
  windowShare: Number.NaN,
  compactions: Number.NaN,
  warnings: [],
};

function figuresOf(cells: Cell[], session: WorkingSession, terms: Terms): Figures {
  const { host, setup } = terms;
  const plans = sessionPlans(cells, session, terms);
  const costs = new Map([...plans].map(([lookUp, plan]) => [lookUp, meanCostOfSession(plan, setup, terms)]));
  const mean = (key: keyof SessionCost): number => meanBy(costs, (cost) => cost[key]);
  const tokens = sessionTokens(plans.get('needed') as SessionPlan);
  return {
    addedUsd: rounded(mean('addedUsd')),
    monthUsd: rounded(mean('addedUsd') * sessionsAMonth(session)),
    tokens,
    windowShare: rounded(tokens / host.context.window),
    compactions: rounded(mean('compactions')),
    warnings: host.context.compaction ? [] : windowWarning('session', mean('peakContext'), host),
  };
}

export function perSessionOf(all: Cell[], session: WorkingSession, allTerms: Terms[]): PerSession[] {
  const wanted = Object.keys(session.tasks).filter((name) => session.tasks[name]);
  const isIn = (cells: Cell[], name: string): boolean => cells.some(({ scenario }) => scenario.name === name);
  const notRun = wanted.filter((name) => !isIn(all, name));
  const used = all.filter(({ scenario }) => wanted.includes(scenario.name));
  // A session that never uses the tool still has its listing, which any task shows.
  const cells = used.length > 0 ? inOneConfiguration(used) : all;
  return allTerms.flatMap((terms) => {
    const lost = new Set([...brokenIn(cells), ...blockedIn(cells, terms)]);
    return [...byDriver(cells)].map(([driver, own]) => {
      const done = own.filter((cell) => cell.ranked && !lost.has(cell) && isAvailable(price(cell, terms)));
      const missing = wanted.filter((name) => !notRun.includes(name) && !isIn(done, name));
      const figures = done.length > 0 && missing.length === 0 ? figuresOf(done, session, terms) : NO_FIGURES;
      return { driver, host: terms.host.id, model: terms.model.id, ...figures, missing, notRun };
    });
  });
}
