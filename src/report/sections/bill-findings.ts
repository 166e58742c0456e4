/** The opening sentences on bills. */
import { defersTools } from '../../analysis/billing/opening.js';
import type { DriverTotals } from '../../analysis/compare.js';
import { CLEAR_LEAD, type ForecastLead, forecastLeadOf, type Lead, leadOf, type Spend } from '../../analysis/lead.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { counted, dollarRange, isPriced, listed, percent, whole } from '../../base/numbers.js';
import type { Inline, Span } from '../document.js';
import { forecastText, type Pairing, pairingName } from './bills.js';

function perThousand({ usdByLookUp }: Spend): string {
  return dollarRange(usdByLookUp.map((usd) => usd * 1000));
}

function verdictOn(where: string, { first, second, isClear }: ForecastLead, { host }: Pairing): Span[] {
  const prices = `${first.label} is forecast at ${forecastText(first)} per 1,000 runs, and ${second.label} at ${forecastText(second)}.`;
  if (isClear) return [{ strong: `${where}, ${first.label} has the lowest forecast:` }, ` ${prices}`];
  const lookUps = host.calling === 'code' ? ', however the model looks tools up' : '';
  const cold = host.forecast.setup.isKnown ? '' : ' Without your set-up, it must hold from a cold cache too.';
  const rule = `A verdict takes a lead of over ${percent(CLEAR_LEAD - 1)}${lookUps}.${cold}`;
  return [{ strong: `${where}, the forecasts are too close to call:` }, ` ${prices} ${rule}`];
}

function shortestPathOn(where: string, { first, second, flips, breakEvenTurns, scenarios }: Lead): string {
  const prices = `${where}, ${first.label} costs ${perThousand(first)}, against ${perThousand(second)} for ${second.label}`;
  if (flips) return `${prices}; which is lower depends on how the model looks tools up in code mode.`;
  if (first.usdByLookUp.some((usd, index) => (second.usdByLookUp[index] ?? 0) - usd <= usd / 100))
    return `${prices}, which is within 1%.`;
  return `${prices}; ${counted(breakEvenTurns, 'extra turn')}${scenarios > 1 ? ' in each scenario' : ''} would cancel that lead.`;
}

function withoutPrice(where: string, { first, second }: Lead): string {
  const inputs = [first, second].map(({ label, inputTokens }) => `${whole(inputTokens)} tokens for ${label}`);
  return `${where}, there is no listed price, so bills are not ranked. On the shortest path, the input of all turns is ${listed(inputs)}.`;
}

export function byDollars(contenders: DriverTotals[], { pairings }: MeasuredRun): Inline[] {
  const scopeOf = ({ scenarios }: { scenarios: number }): string => {
    const leftOut = (contenders[0]?.cells.length ?? 0) - scenarios;
    return leftOut > 0 ? `, leaving out ${counted(leftOut, 'scenario')} with a warning on the bill` : '';
  };
  return pairings.flatMap((pairing, index): Inline[] => {
    const [expected, shortest] = [forecastLeadOf(contenders, index), leadOf(contenders, index)];
    const where = `On ${pairingName(pairing)}`;
    if (shortest && !isPriced(shortest.breakEvenTurns)) return [withoutPrice(where + scopeOf(shortest), shortest)];
    if (!expected) return [];
    const path = shortest ? [` ${shortestPathOn(`On the shortest path${scopeOf(shortest)}`, shortest)}`] : [];
    return [[...verdictOn(where + scopeOf(expected), expected, pairing), ...path]];
  });
}

/** Without this, the two rankings would look like a contradiction. */
export function whyBillsDiffer(contenders: DriverTotals[], { pairings }: MeasuredRun): Inline[] {
  const deferring = pairings.filter((pairing, index) => {
    const lead = leadOf(contenders, index);
    return defersTools(pairing) && lead && lead.breakEvenTurns > 0 && lead.first.label !== contenders[0]?.label;
  });
  const hosts = [...new Set(deferring.map(({ host }) => host.id))];
  if (hosts.length === 0) return [];
  return [
    `The shortest paths rank differently in dollars and in tokens. In ${listed(hosts)}, the model is sent only the tool definitions that it searches for, and every turn is billed for the whole history again.`,
  ];
}
