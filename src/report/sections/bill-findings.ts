/** The opening sentences on bills. */
import { defersTools } from '../../analysis/billing/opening.js';
import { type DriverTotals, type Lead, leadOf, type Spend } from '../../analysis/compare.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { counted, dollarRange, isPriced, listed, whole } from '../../base/numbers.js';
import type { Inline } from '../document.js';
import { pairingName } from './bills.js';

function perThousand({ usdByLookUp }: Spend): string {
  return dollarRange(usdByLookUp.map((usd) => usd * 1000));
}

function sentenceOn(where: string, { first, second, flips, breakEvenTurns, scenarios }: Lead): Inline {
  if (!isPriced(breakEvenTurns)) {
    const inputs = [first, second].map(({ label, inputTokens }) => `${whole(inputTokens)} tokens for ${label}`);
    return `${where}, there is no listed price, so bills are not ranked. On the shortest path, the input of all turns is ${listed(inputs)}.`;
  }
  const prices = `${perThousand(first)} per 1,000 runs, against ${perThousand(second)} for ${second.label}`;
  if (flips) {
    const cause = 'It depends on how the model looks tools up in code mode, which is not known.';
    return [{ strong: `${where}, the bills are too close to call:` }, ` ${first.label} costs ${prices}. ${cause}`];
  }
  if (first.usdByLookUp.some((usd, index) => (second.usdByLookUp[index] ?? 0) - usd <= usd / 100))
    return `${where}, the cheapest bills are within 1%: ${first.label} costs ${prices}.`;
  const each = scenarios > 1 ? ' in each scenario' : '';
  return [
    { strong: `${where}, ${first.label} has the lowest bill:` },
    ` ${prices}. ${counted(breakEvenTurns, 'extra turn')}${each} would cancel that lead.`,
  ];
}

export function byDollars(contenders: DriverTotals[], { pairings }: MeasuredRun): Inline[] {
  return pairings.flatMap((pairing, index): Inline[] => {
    const lead = leadOf(contenders, index);
    if (!lead) return [];
    const leftOut = (contenders[0]?.cells.length ?? 0) - lead.scenarios;
    const scope = leftOut > 0 ? `, leaving out ${counted(leftOut, 'scenario')} with a warning on the bill` : '';
    return [sentenceOn(`On ${pairingName(pairing)}${scope}`, lead)];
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
    `The bills rank differently from the tokens. In ${listed(hosts)}, the model is sent only the tool definitions that it searches for, and every turn is billed for the whole history again.`,
  ];
}
