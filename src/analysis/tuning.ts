/** What each setting that tuning tried does to the forecast, against the driver's defaults. */
import { groupBy, sum } from '../base/lists.js';
import { isPriced } from '../base/numbers.js';
import type { DriverInfo } from '../recording/format.js';
import { type Cell, isBill, taskTokens } from './cell.js';
import { totalsOf } from './compare.js';
import type { MeasuredRun } from './measure.js';
import { exceeds } from './count/tolerance.js';
import { type Volume, volumeOf } from './volume.js';

/** Both sides have the same host, model and steps, so far smaller differences are real here than between two tools. */
const LEAST_CHANGE = 0.001;

export interface Spent {
  tokens: number;
  /** The forecast for the run's volume, under each of its pairings. It is NaN where there is none. */
  usd: number[];
}

export interface Tried extends Spent {
  tuning: NonNullable<DriverInfo['tuning']>;
  /** Present when it changes how the agent looks at the page, which is no setting of the tool. */
  observe?: string;
  saves: boolean;
  failure?: string;
}

export interface Tuned {
  label: string;
  volume: Volume;
  defaults: Spent;
  /** The cheapest first, and those that failed last. */
  tried: Tried[];
}

function spentOn(cells: Cell[], { weightOf }: Volume, { pairings }: MeasuredRun): Spent {
  const usdOf = (bill: Cell['bills'][number] | undefined): number =>
    (isBill(bill) ? bill.forecast?.usd : undefined) ?? Number.NaN;
  return {
    tokens: totalsOf('', cells).tokens.total,
    usd: pairings.map((_, index) => sum(cells.map((cell) => weightOf(cell) * usdOf(cell.bills[index])))),
  };
}

/** By pairing, where there is a price: the change in dollars as a fraction. */
function changes(own: Spent, defaults: Spent): number[] {
  return own.usd.map((usd, index) => usd / (defaults.usd[index] ?? Number.NaN) - 1).filter(isPriced);
}

function triedOf({ label, tuning, observe }: DriverInfo, before: Cell[], volume: Volume, run: MeasuredRun): Tried[] {
  const after = run.cells.filter(
    (cell) => cell.driver.label === label && before.some(({ scenario }) => scenario === cell.scenario),
  );
  if (!tuning || after.length < before.length) return [];
  const [own, defaults] = [spentOn(after, volume, run), spentOn(before, volume, run)];
  const [lost, unfair] = [after.find(({ ranked }) => !ranked), after.find(({ pageDifference }) => pageDifference)];
  const failure = lost
    ? `${lost.scenario.name} ${lost.status}`
    : unfair && `${unfair.scenario.name} met different pages`;
  const all = changes(own, defaults);
  const isCheaper =
    all.length > 0
      ? Math.min(...all) < -LEAST_CHANGE && Math.max(...all) < LEAST_CHANGE
      : exceeds(defaults.tokens - own.tokens, taskTokens(totalsOf('', before).tokens));
  return [{ ...own, tuning, observe, failure, saves: !failure && isCheaper }];
}

/** Each driver is compared over the scenarios that it passes with its defaults. With no listed price, the order is by tokens. */
export function tuningOf(run: MeasuredRun): Tuned[] {
  const tuned = run.header.drivers.filter(({ tuning }) => tuning);
  return [...groupBy(tuned, ({ tuning }) => tuning?.of ?? '')].map(([label, drivers]) => {
    const before = run.cells.filter((cell) => cell.driver.label === label && cell.ranked);
    const volume = volumeOf(run.header.pricing.runsPerDay, before);
    const defaults = spentOn(before, volume, run);
    const change = (tried: Tried): number => sum(changes(tried, defaults));
    const tried = drivers
      .flatMap((driver) => triedOf(driver, before, volume, run))
      .sort((a, b) => Number(!!a.failure) - Number(!!b.failure) || change(a) - change(b) || a.tokens - b.tokens);
    return { label, volume, defaults, tried };
  });
}
