/** The forecast's constants, counted from real runs with each author weighing the same. Only the spread comes from dollars. */

import { mean, quantile } from 'simple-statistics';
import type { Approach } from '../../src/analysis/price/path.js';
import { groupBy, largest, sum } from '../../src/base/lists.js';
import type { Habits } from '../../src/spec/catalog/forecast.js';
import { approachOf, callsOf, forecastCell } from './cells.js';
import type { RealCell } from './real-cells.js';

/** A day on which the prices were those of the data. */
export const PRICED_AT = new Date('2026-04-01');
const RANGE = 0.8;
const MOST_CALLS_WITH_EXTRAS = 20;

/** It is undefined for a cell whose source does not give it. */
type Count = (cell: RealCell) => number | undefined;

function weighted(cells: RealCell[]): { cell: RealCell; weight: number }[] {
  const byAuthor = [...groupBy(cells, ({ author }) => author).values()];
  return byAuthor.flatMap((own) => own.map((cell) => ({ cell, weight: 1 / own.length / byAuthor.length })));
}

function meanOf(cells: RealCell[], count: Count): number {
  return sum(weighted(cells).map(({ cell, weight }) => weight * (count(cell) ?? 0)));
}

/** With nothing to count it from, a habit is `otherwise`. That happens only when a whole source is left out. */
function ratio(cells: RealCell[], of: Count, per: Count, otherwise: number): number {
  const known = cells.filter((cell) => of(cell) !== undefined);
  const base = meanOf(known, per);
  return base > 0 ? meanOf(known, of) / base : otherwise;
}

function onPath(cell: RealCell, key: 'output' | 'history'): number {
  return sum(callsOf(cell).map((call) => call[key]));
}

const pathCalls = (cell: RealCell): number => callsOf(cell).length;
const beyondPath = (cell: RealCell): number => cell.means.calls - pathCalls(cell);
const extraCalls = (cell: RealCell): number => beyondPath(cell) - (cell.means.byTurn?.reads ?? 0);

function extraCallRate(cells: RealCell[], firstCalls: number, otherwise: number): number {
  return ratio(cells, extraCalls, (cell) => Math.min(pathCalls(cell), firstCalls), otherwise);
}

/** The number of first calls that explains the extra calls best, by least squares. */
function callsWithExtrasIn(cells: RealCell[]): number {
  const missBy = (count: number): number => {
    const rate = extraCallRate(cells, count, 0);
    return meanOf(cells, (cell) => (extraCalls(cell) - rate * Math.min(pathCalls(cell), count)) ** 2);
  };
  return (
    largest(
      Array.from({ length: MOST_CALLS_WITH_EXTRAS }, (_, index) => index + 1),
      (count) => -missBy(count),
    ) ?? 1
  );
}

/** The mean of what each author's runs need. */
function spreadOver(cells: RealCell[], habits: Habits): number {
  const missOf = (cell: RealCell): number =>
    Math.abs(Math.log(forecastCell(cell, PRICED_AT, habits).usd / cell.real.meanUsd));
  const byAuthor = [...groupBy(cells, ({ author }) => author).values()];
  return Math.exp(mean(byAuthor.map((own) => quantile(own.map(missOf), RANGE))));
}

export function countHabits(cells: RealCell[]): Habits {
  const by = (approach: Approach): RealCell[] => cells.filter((cell) => approachOf(cell) === approach);
  const callsWithExtras = callsWithExtrasIn(by('discovery'));
  const whenDiscovering = extraCallRate(by('discovery'), callsWithExtras, 0);
  const extraSize = (key: 'output' | 'history'): number =>
    ratio(
      cells,
      (cell) => cell.means.sizes && cell.means.sizes[key] - onPath(cell, key),
      beyondPath,
      meanOf(cells, (cell) => onPath(cell, key) / pathCalls(cell)),
    );
  const turnsPerCall = ratio(
    cells,
    ({ means }) => means.byTurn && means.byTurn.turns - 1,
    ({ means }) => means.calls,
    1,
  );
  const answer = ratio(
    cells,
    ({ means }) => means.byTurn?.answer,
    () => 1,
    0,
  );
  const inCalls = (cell: RealCell): number =>
    cell.means.sizes?.output ?? (onPath(cell, 'output') * cell.means.calls) / pathCalls(cell);
  const prosePerTurn = ratio(
    cells,
    (cell) => cell.means.output - inCalls(cell) - answer,
    ({ means }) => means.calls * turnsPerCall + 1,
    0,
  );
  const counted = {
    extraCalls: whenDiscovering,
    extraCallsWithDefinitions: extraCallRate(by('definitions'), callsWithExtras, whenDiscovering),
    callsWithExtras,
    extraScripts: ratio(by('scripts'), extraCalls, () => 1, 0),
    readsOfLongReply: ratio(
      cells,
      ({ means }) => means.byTurn?.reads,
      (cell) => callsOf(cell).filter(({ spilled }) => spilled).length,
      1,
    ),
    extraCallOutput: extraSize('output'),
    extraCallHistory: extraSize('history'),
    turnsPerCall,
    prosePerTurn,
    answer,
    tokensPerTurn:
      prosePerTurn +
      ratio(
        cells,
        ({ means }) => means.sizes?.history,
        ({ means }) => means.calls * turnsPerCall,
        0,
      ),
    spread: 1,
  };
  const habits = { ...counted, spread: spreadOver(cells, counted) };
  return Object.fromEntries(
    Object.entries(habits).map(([name, value]) => [name, Number(value.toPrecision(3))]),
  ) as Habits;
}
