/** The rules that need no baseline: budgets, and latency within one run. */
import { largest } from '../../base/lists.js';
import { didYouMean } from '../../base/nearest.js';
import { dollars, duration, whole } from '../../base/numbers.js';
import type { Budgets, Rules } from '../../spec/gate-rules.js';
import { type Cell, isBill } from '../cell.js';
import { byDriver, byScenario, type DriverTotals, latencyDifference, totalsOf } from '../compare.js';
import { ROUNDS_FOR_INTERVAL, timingOf } from '../latency.js';
import { replyTokens } from '../tokens/trial.js';
import { cannot, type Finding, type Remark, regression } from './verdict.js';

const DEFAULT_LATENCY_PERCENT = 10;

export function checkBudgets(cell: Cell, budgets: Budgets): Remark[] {
  const reply = largest(cell.costs, replyTokens);
  const step = reply && cell.trial.calls[cell.costs.indexOf(reply)]?.step;
  const bill = largest(cell.bills.filter(isBill), ({ usd }) => usd);
  const spent: Record<keyof Budgets, [what: string, amount: number]> = {
    total: ['the total', cell.tokens.total],
    upfront: ['the up-front text', cell.tokens.upfront],
    largestReply: [`the reply at step ${(step ?? 0) + 1}`, reply ? replyTokens(reply) : 0],
    snapshot: ['the largest snapshot', largest(cell.snapshots, ({ tokens }) => tokens)?.tokens ?? 0],
    usd: [`a run on ${bill?.model} in ${bill?.host}`, bill?.usd ?? 0],
  };
  return (Object.entries(budgets) as [keyof Budgets, number][]).flatMap(([name, limit]): Remark[] => {
    if (name === 'usd' && !bill) return [cannot('It has a budget in dollars, and no host that is billed can run it.')];
    const [what, amount] = spent[name];
    if (amount <= limit) return [];
    const show = name === 'usd' ? dollars : (tokens: number): string => `${whole(tokens)} tokens`;
    return [regression(`Over the budget "${name}": ${what} takes ${show(amount)}, and the limit is ${show(limit)}.`)];
  });
}

/** One comparison over all scenarios, since one for each would multiply the false alarms. */
export function checkLatency(
  cells: Cell[],
  { driver, against, percent = DEFAULT_LATENCY_PERCENT }: NonNullable<Rules['latency']>,
): Finding[] {
  const refuse = (message: string): Finding[] => [cannot(`Latency: ${message}`)];
  const labels = cells.map((cell) => cell.driver.label);
  const absent = [driver, against].find((label) => !labels.includes(label));
  if (absent) return refuse(`the run has no driver "${absent}".${didYouMean(absent, labels)}`);
  const passed = cells.filter((cell) => cell.status === 'passed' && [driver, against].includes(cell.driver.label));
  const pairs = [...byScenario(passed).values()].filter((pair) => pair.length === 2).flat();
  if (pairs.length === 0) return refuse(`${driver} and ${against} passed no scenario in common.`);
  const side = (label: string): DriverTotals => totalsOf(label, byDriver(pairs).get(label) ?? []);
  const interval = latencyDifference(side(driver), side(against))?.interval;
  if (!interval)
    return refuse(`it takes both drivers in one run, with --jobs 1 and ${ROUNDS_FOR_INTERVAL} rounds or more.`);
  const allowed = (timingOf(side(against).latencies).median * percent) / 100;
  const message = `Latency: ${driver} minus ${against} is ${duration(interval[0])} to ${duration(interval[1])} (95%), and ${duration(allowed)} is allowed.`;
  return [{ kind: interval[0] > allowed ? 'regression' : 'note', message }];
}
