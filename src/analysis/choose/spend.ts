/** What one tool adds over a volume of tasks, under each thing that we do not know of the user's sessions. */
import { sum } from '../../base/lists.js';
import { isPriced } from '../../base/numbers.js';
import type { WorkingSession } from '../../recording/format.js';
import type { LookUp } from '../../spec/catalog/host.js';
import type { Cell } from '../cell.js';
import { type Estimate, isAvailable } from '../price/bill.js';
import { addedByRun } from '../price/forecast.js';
import {
  type Approach,
  asIfShown,
  contextTokensOf,
  hasHiddenText,
  loadingTurns,
  lookUpsFor,
  type Path,
} from '../price/path.js';
import { asInHost, price } from '../price/price.js';
import { costOfSession, meanCostOfSession, planOf, type SessionPlan, sessionTokens } from '../price/session.js';
import type { Start } from '../price/starts.js';
import type { Terms } from '../price/terms.js';
import { sessionsAMonth, type Volume } from './volume.js';

/** With no `lookUp`, each of a tool's look-ups is as likely as the others. */
export interface Condition {
  start: Start;
  lookUp?: LookUp;
}

type Edit = (path: Path) => Path;

export interface Spend {
  approach: Approach;
  addedUsd: number;
  /** The whole bill, with the host's own prompt and any other work. */
  usd: number;
  /** Of `addedUsd`. It is present only for a kind of forecast that was checked against real bills. */
  range?: [low: number, high: number];
  /** The tool's text that stays in the context, after an average run or after a session. */
  contextTokens: number;
  /** What choices are made on. It gives no credit for text that the host hides or compacts, so more never costs less. */
  fair: { addedUsd: number; contextTokens: number; under(condition: Condition): number };
  /** The host keeps some of the text from the model, or compacts it away. */
  hidesText: boolean;
  /** `edit` asks what it would add if its paths were otherwise. */
  under(condition: Condition, edit?: Edit): number;
}

type Basis = Pick<Volume, 'weightOf' | 'session'> & { terms: Terms };

const unchanged: Edit = (path) => path;

export function meanBy<T>(byLookUp: Map<LookUp, T>, valueOf: (each: T) => number, lookUp?: LookUp): number {
  const chosen = lookUp ? [byLookUp.get(lookUp) ?? (byLookUp.get('needed') as T)] : [...byLookUp.values()];
  return sum(chosen.map(valueOf)) / chosen.length;
}

/** A prompt that is just long enough to be cached costs less than a shorter one, which must not decide a choice. */
function withEvenCache(terms: Terms): Terms {
  return { ...terms, model: { ...terms.model, cache: { ...terms.model.cache, least: 0, step: 1 } } };
}

export function shortestOf({ paths }: Estimate): Path {
  return paths.get('needed') as Path;
}

/** A plan for each look-up. The first cell gives the listing, even if the session never runs its task. */
export function sessionPlans(cells: Cell[], session: WorkingSession, terms: Terms): Map<LookUp, SessionPlan> {
  const { turns, tasks, tokensPerTurn = terms.host.forecast.habits.tokensPerTurn } = session;
  const countOf = ({ scenario }: Cell): number => (Object.hasOwn(tasks, scenario.name) && tasks[scenario.name]) || 0;
  const pathOf = (cell: Cell): Path => shortestOf(price(cell, terms) as Estimate);
  const [first] = cells as [Cell];
  const used = cells.filter(countOf);
  const together = {
    ...first.conversation,
    calls: used.flatMap(({ conversation }) => asInHost(conversation, terms).calls),
  };
  const runs = used.map((cell): [Path, number] => [pathOf(cell), countOf(cell)]);
  const planBy = (lookUp: LookUp): SessionPlan =>
    planOf(pathOf(first), runs, loadingTurns(together, terms, lookUp), { turns, tokensPerTurn });
  return new Map(lookUpsFor(together, terms).map((lookUp) => [lookUp, planBy(lookUp)]));
}

function inSessions(cells: Cell[], session: WorkingSession, terms: Terms): Spend {
  const plans = sessionPlans(cells, session, terms);
  const edited = (plan: SessionPlan, edit: Edit): SessionPlan => ({
    ...plan,
    opening: edit(plan.opening),
    entries: plan.entries.map((run) => run && edit(run)),
  });
  const month = (usdOf: (plan: SessionPlan) => number, lookUp?: LookUp): number =>
    sessionsAMonth(session) * meanBy(plans, usdOf, lookUp);
  const under = ({ start, lookUp }: Condition, edit = unchanged): number =>
    month((plan) => meanCostOfSession(edited(plan, edit), start, terms).addedUsd, lookUp);
  const fairly = ({ start, lookUp }: Condition): number =>
    month((plan) => costOfSession(edited(plan, asIfShown), start, withEvenCache(terms), false).addedUsd, lookUp);
  const shortest = plans.get('needed') as SessionPlan;
  const usual = { start: terms.setup };
  return {
    approach: shortest.opening.approach,
    addedUsd: under(usual),
    usd: month((plan) => meanCostOfSession(plan, terms.setup, terms).usd),
    contextTokens: sessionTokens(shortest),
    hidesText:
      shortest.entries.some((run) => run && hasHiddenText(run)) ||
      hasHiddenText(shortest.opening) ||
      costOfSession(shortest, terms.setup, terms).addedUsd !==
        costOfSession(shortest, terms.setup, terms, false).addedUsd,
    fair: { addedUsd: fairly(usual), contextTokens: sessionTokens(edited(shortest, asIfShown)), under: fairly },
    under,
  };
}

/** Real bills were compared with one call a turn, in a new session whose set-up was known. */
function isChecked(cells: Cell[], { host, setup }: Terms): boolean {
  const isInSteps = cells.every(({ turns, trial }) => turns === trial.calls.length);
  return host.forecast.checks.length > 0 && setup.knows.size && setup.knows.warmth && isInSteps;
}

function inNewSessions(cells: Cell[], bills: Estimate[], { terms, weightOf }: Basis): Spend {
  const weights = cells.map(weightOf);
  const total = (valueOf: (bill: Estimate) => number): number =>
    sum(bills.map((bill, index) => valueOf(bill) * (weights[index] ?? 0)));
  const added = ({ start, lookUp }: Condition, edit: Edit, on: Terms): number =>
    total(({ paths }) => meanBy(paths, (path) => addedByRun(edit(path), start, on), lookUp));
  const evenly = withEvenCache(terms);
  const fairly = (condition: Condition): number => added(condition, asIfShown, evenly);
  // A tool's errors repeat from task to task, so the ends of the ranges add up too.
  const endOf = (end: 'low' | 'high'): number =>
    Math.max(
      0,
      total(({ forecast }) => forecast[end] - forecast.usd + forecast.addedUsd),
    );
  return {
    approach: shortestOf(bills[0] as Estimate).approach,
    addedUsd: total(({ forecast }) => forecast.addedUsd),
    usd: total(({ forecast }) => forecast.usd),
    range: isChecked(cells, terms) ? [endOf('low'), endOf('high')] : undefined,
    contextTokens: total(({ contextTokens }) => contextTokens) / sum(weights),
    hidesText: bills.some(({ paths }) => [...paths.values()].some(hasHiddenText)),
    fair: {
      addedUsd: fairly({ start: terms.setup }),
      contextTokens: total((bill) => contextTokensOf(asIfShown(shortestOf(bill)))) / sum(weights),
      under: fairly,
    },
    under: (condition, edit = unchanged) => added(condition, edit, terms),
  };
}

/** Undefined with no listed price, and when the host cannot run the tool. */
export function spendOf(cells: Cell[], basis: Basis): Spend | undefined {
  const { terms, session } = basis;
  const bills = cells.map((cell) => price(cell, terms));
  if (!bills[0] || !bills.every(isAvailable) || !isPriced((bills[0] as Estimate).usd)) return undefined;
  return session ? inSessions(cells, session, terms) : inNewSessions(cells, bills, basis);
}
