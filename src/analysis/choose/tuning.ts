/** What each setting that tuning tried does to the forecast, against the driver's defaults. */
import { groupBy, sum } from '../../base/lists.js';
import { isPriced, NO_PRICE } from '../../base/numbers.js';
import type { DriverInfo } from '../../recording/format.js';
import { byDriver } from '../../recording/groups.js';
import type { Cell } from '../cell.js';
import { exceeds } from '../count/tolerance.js';
import { taskTokens } from '../count/trial.js';
import type { MeasuredRun } from '../measure.js';
import type { Terms } from '../price/terms.js';
import { type Choice, choose } from './choose.js';
import { sharedWith } from './field.js';
import { spendOf } from './spend.js';
import { cheapestFirst, tokensOf } from './totals.js';
import { tasksAmong, type Volume, volumeOf } from './volume.js';

/** Both sides have the same host, model and steps, so far smaller differences are real here than between two tools. */
const CLEAR_CHANGE = 1.001;
/** One more call in a few runs, for something that a setting took away, costs more than a smaller saving. */
const WORTH_HAVING = 0.05;

/** `change` is from the defaults, as a fraction. */
interface Figure {
  amount: number;
  change: number;
}

export interface SettingCost {
  tokens: Figure;
  /** What the tool adds over the run's volume, on each of its hosts. It is NaN where there is none. */
  forecasts: (Figure & { terms: Terms })[];
}

export interface Tried extends SettingCost {
  tuning: NonNullable<DriverInfo['tuning']>;
  /** Present when it changes how the agent looks at the page, which is no setting of the tool. */
  observe?: string;
  saves: boolean;
  /** The saving is large enough for the risk. */
  isWorthIt: boolean;
  /** The server's tools that the setting removes. */
  lostTools: string[];
  failure?: string;
}

export interface Tuned {
  label: string;
  volume: Volume;
  defaults: SettingCost;
  /** The cheapest first, and those that failed last. */
  tried: Tried[];
  /** The cheapest setting of the tool that saves. */
  best?: Tried;
}

function costOf(cells: Cell[], defaults: Cell[], volume: Volume, run: MeasuredRun): SettingCost {
  const figure = (of: (some: Cell[]) => number): Figure => ({
    amount: of(cells),
    change: of(cells) / of(defaults) - 1,
  });
  const usdOn = (terms: Terms) => (some: Cell[]) =>
    some.every(({ ranked }) => ranked) ? (spendOf(some, { ...volume, terms })?.addedUsd ?? NO_PRICE) : NO_PRICE;
  return {
    tokens: figure((some) => tokensOf(some).total),
    forecasts: run.terms.map((terms) => ({ terms, ...figure(usdOn(terms)) })),
  };
}

/** It is cheaper on some host, and on none is it more expensive or less able. With no listed price, tokens decide. */
function saves(after: Cell[], before: Cell[], volume: Volume, run: MeasuredRun): boolean {
  const choices = run.terms.map((terms) => choose([...before, ...after], terms, { ...volume, margin: CLEAR_CHANGE }));
  const isAhead = ([cell]: Cell[], { verdict, reason, field }: Choice): boolean =>
    verdict !== 'same' && reason !== 'hidden-text' && cheapestFirst(field.leaders)[0]?.label === cell?.driver.label;
  const isWorse = (choice: Choice): boolean =>
    isAhead(before, choice) || (choice.verdict === 'use' && choice.tool === before[0]?.driver.label);
  if (choices.some(isWorse)) return false;
  if (choices.some(({ pair }) => pair)) return choices.some((choice) => isAhead(after, choice));
  return exceeds(tokensOf(before).total - tokensOf(after).total, taskTokens(tokensOf(before)));
}

function failureIn(cells: Cell[]): string | undefined {
  const lost = cells.find(({ ranked }) => !ranked);
  const unfair = cells.find(({ pageDifference }) => pageDifference);
  return lost ? `${lost.scenario.name} ${lost.status}` : unfair && `${unfair.scenario.name} met different pages`;
}

function toolsIn(cells: Cell[]): Set<string> {
  return new Set(cells.flatMap(({ conversation }) => conversation.upfront.tools ?? []).map(({ name }) => name));
}

function triedOf({ label, tuning, observe }: DriverInfo, before: Cell[], volume: Volume, run: MeasuredRun): Tried[] {
  const after = sharedWith(byDriver(run.cells).get(label) ?? [], before);
  if (!tuning || after.length < before.length) return [];
  const failure = failureIn(after);
  const cost = costOf(after, before, volume, run);
  const changes = cost.forecasts.map(({ change }) => change).filter(isPriced);
  const isWorthIt = (changes.length > 0 ? changes : [cost.tokens.change]).some((change) => change <= -WORTH_HAVING);
  const kept = toolsIn(after);
  const lostTools = failure ? [] : [...toolsIn(before)].filter((name) => !kept.has(name));
  return [
    { ...cost, tuning, observe, failure, isWorthIt, lostTools, saves: !failure && saves(after, before, volume, run) },
  ];
}

/** Each driver is compared over the scenarios that it passes with its defaults. */
export function tuningOf(run: MeasuredRun): Tuned[] {
  const tuned = run.header.drivers.filter(({ tuning }) => tuning);
  const change = ({ forecasts }: Tried): number => sum(forecasts.map((each) => each.change).filter(isPriced));
  return [...groupBy(tuned, ({ tuning }) => tuning?.of ?? '')].map(([label, drivers]) => {
    const passed = tasksAmong(run.cells.filter((cell) => cell.driver.label === label && cell.ranked));
    const volume = volumeOf(run.header.pricing, passed);
    const before = passed.filter(volume.weightOf);
    const tried = drivers
      .flatMap((driver) => triedOf(driver, before, volume, run))
      .sort(
        (a, b) =>
          Number(!!a.failure) - Number(!!b.failure) || change(a) - change(b) || a.tokens.amount - b.tokens.amount,
      );
    const best = tried.find((each) => each.saves && !each.observe);
    return { label, volume, defaults: costOf(before, before, volume, run), tried, best };
  });
}
