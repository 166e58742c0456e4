/** Fixed limits, which need no baseline. They hold for every round, in exact counts. */
import { largest, sum } from '../../base/lists.js';
import { counted, dollarRange, dollars, isPriced } from '../../base/numbers.js';
import type { Budgets } from '../../spec/gate-rules.js';
import { UNDERSTATING } from '../agents/round.js';
import { type Bill, bill, billName, usdRange } from '../billing/bill.js';
import { noPriceMessage } from '../billing/prices.js';
import { type Cell, conversationOf, isBill, type Round } from '../cell.js';
import type { MeasuredRun } from '../measure.js';
import { outputSchemaTokens, replyTokens, snapshotSizes, upfrontByTool } from '../count/trial.js';
import { cannot, type GateWarning, type Remark, regression } from './verdict.js';

/** The codes of warnings that say that a bill is lower than the job would cost. */
const BILLS_TOO_LITTLE = ['reply-shortened', 'images-dropped', 'image-refused', 'over-window', ...UNDERSTATING];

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

function billsOf({ trial, agent }: Round, cell: Cell, { pairings, header }: MeasuredRun): Bill[] {
  if (trial === cell.trial) return cell.bills.filter(isBill);
  if (agent) return [agent.bill];
  const conversation = conversationOf({ ...cell, trial });
  return pairings.map((pairing) => bill(conversation, pairing, new Date(header.startedAt))).filter(isBill);
}

/** The end of a sentence that says why a bill cannot be held against a limit. */
function doubtOn(each: Bill, limit: number, unpriced = each.model): string | undefined {
  if (!isPriced(each.usd)) return `a model has no price. ${noPriceMessage(unpriced)}`;
  const range = usdRange(each);
  if (range && range[1] > limit)
    return `a run on ${billName(each)} takes ${dollarRange(range)}, depending on how the model looks tools up.`;
  const warning = each.warnings.find(({ code }) => BILLS_TOO_LITTLE.includes(code));
  return warning && `the bill is not whole. ${warning.message}`;
}

/** Everything in a round that the budget applies to. */
function spentIn(round: Round, { kind, subject, limit }: Budget, cell: Cell, run: MeasuredRun): Spent[] {
  const { trial, tokens, costs, agent } = round;
  const calls = costs.map((cost, index) => ({ cost, step: (trial.calls[index]?.step ?? 0) + 1 }));
  const summed = (what: string, amounts: number[]): Spent[] =>
    amounts.length > 0 ? [{ what, amount: sum(amounts) }] : [];
  switch (kind) {
    case 'total':
      return [{ what: 'the total', amount: tokens.total }];
    case 'upfront':
      return summed('the up-front text', [tokens.upfront].filter(Boolean));
    case 'largestReply':
      return calls.map(({ cost, step }) => ({ what: `the reply at step ${step}`, amount: replyTokens(cost) }));
    case 'snapshot': {
      const sizes = trial === cell.trial ? cell.snapshots : snapshotSizes(trial.calls, cell.driver.syntax);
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
        own.map(({ cost }) => cost.request + replyTokens(cost)),
      );
    }
    case 'usd':
      return billsOf(round, cell, run).map((each) => ({
        what: `a run on ${billName(each)}`,
        amount: isPriced(each.usd) ? (usdRange(each)?.[0] ?? each.usd) : 0,
        doubt: doubtOn(each, limit, agent?.unpriced[0]),
      }));
  }
}

export function spentOn(budget: Budget, cell: Cell, run: MeasuredRun): Spent[] {
  const rounds = cell.ranked ? cell.rounds.filter(({ trial }) => trial.status === 'passed') : [];
  return rounds.flatMap((round) => spentIn(round, budget, cell, run));
}

export function checkBudgets(cell: Cell, budgets: Budgets, run: MeasuredRun): Remark[] {
  return budgetsIn(budgets).flatMap((budget): Remark[] => {
    const [{ name, kind, limit }, spent] = [budget, spentOn(budget, cell, run)];
    const most = largest(spent, ({ amount }) => amount);
    const show = kind === 'usd' ? dollars : (tokens: number): string => counted(tokens, 'token');
    if (most && most.amount > limit)
      return [
        regression(
          `Over the budget "${name}": ${most.what} takes ${show(most.amount)}, and the limit is ${show(limit)}.`,
        ),
      ];
    if (!most && kind === 'usd') return [cannot('It has a budget in dollars, and no host that is billed can run it.')];
    const doubt = spent.find((each) => each.doubt)?.doubt;
    return doubt ? [cannot(`The budget "${name}" cannot be checked, because ${doubt}`)] : [];
  });
}

export function guessWarnings(cell: Cell, budgets: Budgets): GateWarning[] {
  const guessed = budgets.usd === undefined ? [] : cell.bills.filter(isBill).filter(({ guess }) => guess);
  return guessed.map((each) => ({
    scenario: cell.scenario.name,
    driver: cell.driver.label,
    code: 'guessed-profile',
    message: `The budget "usd" was held against the bill for ${billName(each)}.`,
  }));
}
