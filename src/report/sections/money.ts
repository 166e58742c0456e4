/** Forecast dollars. */
import type { Field } from '../../analysis/choose/field.js';
import type { Spend } from '../../analysis/choose/spend.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { dollars, whole } from '../../base/numbers.js';
import type { Span } from '../document.js';

/** From the dollars of one run. */
export function perThousand(usd: number): string {
  return dollars(usd * 1000, 'rough');
}

export function amountOf(usd: number, { runsADay }: Volume): Span {
  return runsADay ? { amount: dollars(usd, 'rough'), usdPerDailyRun: usd / runsADay } : dollars(usd, 'rough');
}

/** The least and the most that it may be, where that was checked. */
export function rangeOf({ range }: Spend, volume: Volume): Span[] {
  return range ? [' (', amountOf(range[0], volume), ' to ', amountOf(range[1], volume), ')'] : [];
}

/** What the dollars of a field's leaders are for, to follow an amount. */
export function periodOf({ runsADay }: Volume, { leaders, scenarios }: Field): string {
  const basis = leaders[0]?.cells.length ?? scenarios;
  const part = basis < scenarios ? `only ${whole(basis)} of the ${whole(scenarios)} tasks` : '';
  if (runsADay) return `for a month${part && ` of ${part}`}`;
  return `for 1,000 runs${part ? `${basis > 1 ? ' each' : ''} of ${part}` : basis > 1 ? ' of each task' : ''}`;
}
