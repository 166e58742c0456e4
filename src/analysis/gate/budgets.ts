/** Fixed limits, which need no baseline. They hold for every round, in exact counts. */
import { largest, sum } from '../../base/lists.js';
import { counted, dollarRange, dollars, isPriced } from '../../base/numbers.js';
import type { Budgets } from '../../spec/gate-rules.js';
import { billsOf, type Cell, type Round } from '../cell.js';
import { outputSchemaTokens, snapshotSizes, upfrontByTool } from '../count/trial.js';
import type { MeasuredRun } from '../measure.js';
import { UNDERSTATING } from '../price/agents/round.js';
import type { Bill } from '../price/bill.js';
import { noPriceMessage } from '../price/rates.js';
import { cannot, type GateWarning, regression, type Remark } from './verdict.js';

/** The codes of warnings that say that a bill is lower than the job would cost. */
const BILLS_TOO_LITTLE = ['reply-shortened', 'images-dropped', 'image-refused', ...UNDERSTATING];

export interface Budget {
  /** As it is written, such as `total` or `tools.read`. */
  name: string;
  kind: keyof Budgets;
  /** The tool's name or the step's number. */
  subject: string;
  limit: number;
}

interface Spent {
  what: string;
  amount: number;
  /** Why the true amount may be higher. */
  doubt?: string;
}

export function budgetsIn(budgets: Budgets = {}): Budget[] {
  return (Object.entries(budgets) as [keyof Budgets, Budgets[keyof Budgets]][]).flatMap(([kind, value]) =>
    typeof value === 'number'
      ? [{ name: kind, kind, subject: '', limit: value }]
      : Object.entries(value ?? {}).map(([subject, limit]) => ({ name: `${kind}.${subject}`, kind, subject, limit })),
  );
}

/** The end of a sentence that says why a bill cannot be held against a limit. */
function doubtOn(each: Bill, limit: number, unpriced = each.model): string | undefined {
  if (!isPriced(each.usd)) return `a model has no price. ${noPriceMessage(unpriced)}`;
  const range = each.usdRange;
  if (range && range[1] > limit)
    return `a run on ${each.name} takes ${dollarRange(range)}, depending on how the model looks tools up.`;
  // A budget is for the shortest path, which may fit where a run from the user's set-up does not.
  const codes = [...BILLS_TOO_LITTLE, ...(each.isPastWindow ? ['over-window'] : [])];
  const warning = each.warnings.find(({ code }) => codes.includes(code));
  return warning && `the bill is not whole. ${warning.message}`;
}

/** Everything in a round that the budget applies to. */
function spentIn(round: Round, { kind, subject, limit }: Budget, run: MeasuredRun): Spent[] {
  const { trial, tokens, costs, syntax, agent } = round;
  const calls = costs.map((cost, index) => ({ cost, step: (trial.calls[index]?.step ?? 0) + 1 }));
  const summed = (what: string, amounts: number[]): Spent[] =>
    amounts.length > 0 ? [{ what, amount: sum(amounts) }] : [];
  switch (kind) {
    case 'total':
      return [{ what: 'the total', amount: tokens.total }];
    case 'upfront':
      return summed('the up-front text', [tokens.upfront].filter(Boolean));
    case 'largestReply':
      return calls.map(({ cost, step }) => ({ what: `the reply at step ${step}`, amount: cost.reply }));
    case 'snapshot': {
      const sizes = [
        ...snapshotSizes(trial.calls, syntax),
        ...(agent?.run.folded ? [agent.run.folded.largestSnapshot] : []),
      ];
      return sizes.map((size) => ({ what: 'the largest snapshot', amount: size.tokens }));
    }
    case 'outputSchemas':
      return summed('the sum of the output schemas', [...outputSchemaTokens(trial.upfront).values()]);
    case 'tools': {
      const own = Object.entries(upfrontByTool(trial.upfront)).filter(([name]) => name === subject);
      return own.map(([, amount]) => ({ what: `the definition of ${subject}`, amount }));
    }
    case 'steps': {
      const own = calls.filter(({ step }) => step === Number(subject));
      return summed(
        `step ${subject}`,
        own.map(({ cost }) => cost.request + cost.reply),
      );
    }
    case 'usd':
      return billsOf(round, run.terms).map((each) => ({
        what: `a run on ${each.name}`,
        amount: isPriced(each.usd) ? (each.usdRange?.[0] ?? each.usd) : 0,
        doubt: doubtOn(each, limit, agent?.unpriced[0]),
      }));
  }
}

export function spentOn(budget: Budget, cell: Cell, run: MeasuredRun): Spent[] {
  const rounds = cell.ranked ? cell.rounds.filter(({ trial }) => trial.status === 'passed') : [];
  return rounds.flatMap((round) => spentIn(round, budget, run));
}

export function checkBudgets(cell: Cell, budgets: Budgets, run: MeasuredRun): Remark[] {
  return budgetsIn(budgets).flatMap((budget): Remark[] => {
    const { name, kind, limit } = budget;
    const spent = spentOn(budget, cell, run);
    const most = largest(spent, ({ amount }) => amount);
    const show = kind === 'usd' ? dollars : (tokens: number): string => counted(tokens, 'token');
    if (most && most.amount > limit)
      return [
        regression(
          `Over the budget "${name}": ${most.what} takes ${show(most.amount)}, and the limit is ${show(limit)}.`,
          'limit',
        ),
      ];
    if (!most && kind === 'usd')
      return [cannot('It has a budget in dollars, and no host that is billed can run it.', 'rules')];
    const doubt = spent.find((each) => each.doubt)?.doubt;
    return doubt ? [cannot(`The budget "${name}" cannot be checked, because ${doubt}`, 'rules')] : [];
  });
}

export function guessWarnings(cell: Cell, budgets: Budgets): GateWarning[] {
  const guessed = budgets.usd === undefined ? [] : cell.bills.filter(({ guess }) => guess);
  return guessed.map((each) => ({
    scenario: cell.scenario.name,
    driver: cell.driver.label,
    code: 'guessed-profile',
    message: `The budget "usd" was held against the bill for ${each.name}.`,
  }));
}
