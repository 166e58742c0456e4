/** Which driver has the lowest bill, by forecast and on the shortest path, and how safe that lead is. */
import { sum } from '../base/lists.js';
import { isPriced } from '../base/numbers.js';
import { type Bill, LOOK_UPS } from './billing/bill.js';
import { REPLY_SHORTENED } from './billing/warnings.js';
import { type Cell, isBill } from './cell.js';
import type { DriverTotals } from './compare.js';
import type { Forecast } from './forecast.js';

/** A forecast names the cheaper of two tools only when the other costs more than this many times as much. */
export const CLEAR_LEAD = 1.2;

/** One driver's bills, summed over the scenarios. */
export interface Spend {
  label: string;
  /** For each of `LOOK_UPS`. They differ only in code mode. */
  usdByLookUp: number[];
  extraTurnUsd: number;
  inputTokens: number;
}

export interface Lead {
  /** The cheapest driver, and the next one. Where the look-up decides, the next is the one that may overtake it. */
  first: Spend;
  second: Spend;
  /** The ranking depends on how the model looks tools up. */
  flips: boolean;
  /** The fewest extra turns in each scenario that cancel the lead. It is NaN for a model with no listed price. */
  breakEvenTurns: number;
  /** The number of scenarios in the sums. One in which a bill has a warning is left out. */
  scenarios: number;
}

/** Each driver's bills, over the scenarios in which no bill has a warning other than those `allowed`. */
function comparable(
  contenders: DriverTotals[],
  pairing: number,
  allowed: string[],
): { drivers: { label: string; bills: Bill[] }[]; scenarios: number } {
  const isWhole = (bill: Cell['bills'][number] | undefined): boolean =>
    !isBill(bill) || bill.warnings.every(({ code }) => allowed.includes(code));
  const counted = (_: Cell, index: number): boolean =>
    contenders.every(({ cells }) => isWhole(cells[index]?.bills[pairing]));
  const drivers = contenders.flatMap(({ label, cells }) => {
    const bills = cells.filter(counted).map((cell) => cell.bills[pairing]);
    return bills.every(isBill) ? [{ label, bills }] : [];
  });
  return { drivers, scenarios: contenders[0]?.cells.filter(counted).length ?? 0 };
}

function spendOf(label: string, bills: Bill[]): Spend {
  return {
    label,
    usdByLookUp: LOOK_UPS.map((_, index) => sum(bills.map(({ usd, usdByLookUp }) => usdByLookUp?.[index] ?? usd))),
    extraTurnUsd: sum(bills.map(({ extraTurnUsd }) => extraTurnUsd)),
    inputTokens: sum(bills.flatMap(({ context }) => context)),
  };
}

/** Who has the cheapest shortest path under the pairing with this index. With no listed price, the order is by input. */
export function leadOf(contenders: DriverTotals[], pairing: number): Lead | undefined {
  // A reply that the host cut makes the shortest path look cheap, though the agent has not seen what it needs.
  const { drivers, scenarios } = comparable(contenders, pairing, []);
  const spends = drivers.map(({ label, bills }) => spendOf(label, bills));
  const gaps = (a: Spend, b: Spend): number[] => a.usdByLookUp.map((usd, index) => usd - (b.usdByLookUp[index] ?? 0));
  const [first, ...others] = spends.sort((a, b) => gaps(a, b)[0] || a.inputTokens - b.inputTokens);
  if (!first || first.extraTurnUsd === 0) return undefined;
  const margin = (other: Spend): number => Math.min(...gaps(other, first));
  const [second] = others.sort((a, b) => margin(a) - margin(b));
  if (!second) return undefined;
  return {
    first,
    second,
    flips: margin(second) < 0,
    breakEvenTurns: Math.ceil(margin(second) / first.extraTurnUsd),
    scenarios,
  };
}

/** One driver's forecasts, summed. A tool's errors repeat from task to task, so the ends of the ranges add up too. */
export interface ExpectedSpend extends Omit<Forecast, 'marginalUsd'> {
  label: string;
  cases: number[];
}

export interface ForecastLead {
  first: ExpectedSpend;
  /** The driver that comes nearest to the first. */
  second: ExpectedSpend;
  /** The lead is over `CLEAR_LEAD`, in every one of the bills' `forecastCases`. */
  isClear: boolean;
  scenarios: number;
}

function expectedSpendOf(label: string, bills: Bill[]): ExpectedSpend {
  const total = (key: keyof Forecast): number => sum(bills.map(({ forecast, usd }) => forecast?.[key] ?? usd));
  const cases = (bills[0]?.forecastCases ?? []).map((_, index) =>
    sum(bills.map(({ forecastCases }) => forecastCases?.[index] ?? 0)),
  );
  return { label, usd: total('usd'), low: total('low'), high: total('high'), cases };
}

/** Undefined with no listed price, or with nothing to compare. */
export function forecastLeadOf(contenders: DriverTotals[], pairing: number): ForecastLead | undefined {
  const { drivers, scenarios } = comparable(contenders, pairing, [REPLY_SHORTENED]);
  const [first, ...others] = drivers
    .map(({ label, bills }) => expectedSpendOf(label, bills))
    .sort((a, b) => a.usd - b.usd);
  if (!first || !isPriced(first.usd) || first.usd === 0) return undefined;
  const leadOver = ({ cases }: ExpectedSpend): number =>
    Math.min(...cases.map((usd, index) => usd / (first.cases[index] ?? usd)));
  const [second] = others.sort((a, b) => leadOver(a) - leadOver(b));
  return second && { first, second, isClear: leadOver(second) > CLEAR_LEAD, scenarios };
}
