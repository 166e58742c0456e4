/** Forecast dollars, and the volume that they are for. A page's control changes both. */
import type { Field } from '../../analysis/choose/field.js';
import type { Spend } from '../../analysis/choose/spend.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { dollars, USUAL_RUNS, whole } from '../../base/numbers.js';
import type { Amount, Span } from '../document.js';

/** From the dollars of one run. */
export function perThousand(usd: number): string {
  return dollars(usd * USUAL_RUNS, 'rough');
}

export function amountOf(usd: number): Amount {
  return { amount: dollars(usd, 'rough'), value: usd, as: 'dollars' };
}

export function countOf(runs: number): Amount {
  return { amount: runs.toLocaleString('en-US'), value: runs, as: 'count' };
}

/** The least and the most that it may be, where that was checked. */
export function rangeOf({ range }: Spend): Span[] {
  return range ? [amountOf(range[0]), ' to ', amountOf(range[1])] : [];
}

export function runsOf(tasks: number): Span[] {
  return [countOf(USUAL_RUNS), tasks === 1 ? ' runs' : ' runs of each task'];
}

/** What the dollars of a field's leaders are for, to follow an amount. */
export function periodOf({ runsADay }: Volume, { leaders, scenarios }: Field): Span[] {
  const basis = leaders[0]?.cells.length ?? scenarios;
  const part = basis < scenarios ? ` of only ${whole(basis)} of the ${whole(scenarios)} tasks` : '';
  if (runsADay) return [`for a month${part}`];
  return ['for ', ...(part ? [...runsOf(1), `${basis > 1 ? ' each' : ''}${part}`] : runsOf(basis))];
}
