/** The forecast against real runs, with each task forecast by constants that were counted without it. */

import { markdownTable } from 'markdown-table';
import { mean, quantile } from 'simple-statistics';
import { CLEAR_LEAD } from '../../src/analysis/choose/lead.js';
import type { Forecast } from '../../src/analysis/price/forecast.js';
import { pricer } from '../../src/analysis/price/rates.js';
import { groupBy } from '../../src/base/lists.js';
import type { ForecastData, ForecastError } from '../../src/spec/catalog/forecast.js';
import { loadCatalog } from '../../src/spec/catalog/load.js';
import { NO_USAGE } from '../../src/wire/usage.js';
import { type Figure, isMissed } from '../targets.js';
import { forecastCell } from './cells.js';
import { countHabits, PRICED_AT, type RealCell, withoutSetup } from './habits.js';

interface Estimate extends Partial<Forecast> {
  cell: RealCell;
  usd: number;
  real: number;
}

interface Score extends ForecastError {
  width: number;
  /** Of the pairs that really are far apart, and of those that the estimate puts far apart. */
  ordered: number;
  verdicts: number;
}

const TARGETS: [text: string, figureOf: (score: Score) => Figure][] = [
  ['median 10%', ({ median }) => ({ name: "The forecast's median error", value: median, target: 10, published: 10.9 })],
  ['p90 30%', ({ p90 }) => ({ name: "The forecast's p90 error", value: p90, target: 30, published: 34 })],
  [
    '75 to 85% in range',
    ({ inRange }) => ({ name: "The range's distance from 80%", value: Math.abs(inRange - 80), target: 5 }),
  ],
  ['a width of 1.8', ({ width }) => ({ name: "The range's width", value: width, target: 1.8 })],
  [
    '80% of pairs in order',
    ({ ordered }) => ({ name: 'The share of pairs out of order', value: 100 - ordered, target: 20 }),
  ],
];

const inPercent = (fraction: number): number => Number((fraction * 100).toFixed(1));

/** Tools are compared on one task in one sitting, since the author's set-up changed between sittings. */
function orderedShare(estimates: Estimate[], apartBy: 'real' | 'usd'): number {
  const groups = groupBy(estimates, ({ cell }) => [cell.suite, cell.task, cell.batch].join('/'));
  const pairs = [...groups.values()].flatMap((group) =>
    group.flatMap((a) => group.filter((b) => b[apartBy] > a[apartBy] * CLEAR_LEAD).map((b) => [a, b] as const)),
  );
  return inPercent(mean(pairs.map(([a, b]) => Number(a.usd < b.usd && a.real < b.real))));
}

function scoreOf(estimates: Estimate[]): Score {
  const errors = estimates.map(({ usd, real }) => Math.abs(usd / real - 1));
  const ranges = estimates.map(({ usd, low = usd, high = usd, real }) => ({ low, high, real }));
  return {
    median: inPercent(quantile(errors, 0.5)),
    p90: inPercent(quantile(errors, 0.9)),
    inRange: inPercent(mean(ranges.map(({ low, high, real }) => Number(low <= real && real <= high)))),
    width: Math.max(...ranges.map(({ low, high }) => high / low)),
    ordered: orderedShare(estimates, 'real'),
    verdicts: orderedShare(estimates, 'usd'),
  };
}

/** What the runs would have cost had the whole first request been read from the cache. */
function realMarginalUsd({ model, setup, real }: RealCell): number {
  const price = pricer(loadCatalog().model(model), PRICED_AT);
  return real.meanUsdAfterFirst + price({ ...NO_USAGE, cacheRead: setup?.firstRequest ?? 0 });
}

function tableOf(rows: [string, Score][]): string {
  const shown = (value: number): string => `${value.toFixed(1)}%`;
  return markdownTable(
    [
      ['Estimate', 'Median', 'p90', 'In range', 'Width', 'Pairs in order', 'Verdicts right'],
      ...rows.map(([name, { median, p90, inRange, width, ordered, verdicts }]) => [
        name,
        ...[median, p90].map(shown),
        ...(width > 1 ? [shown(inRange), width.toFixed(2)] : ['', '']),
        ...[ordered, verdicts].map(shown),
      ]),
    ],
    { align: ['l', 'r', 'r', 'r', 'r', 'r', 'r'] },
  );
}

/** The content of catalog/forecast.yaml, and the table of docs/forecast.md. */
export function scoreForecast(cells: RealCell[]): { data: ForecastData; table: string; figures: Figure[] } {
  const tasks = [...groupBy(cells, ({ suite, task }) => `${suite}/${task}`).values()];
  const heldOut = tasks.flatMap((own) => {
    const habits = countHabits(cells.filter((cell) => !own.includes(cell)));
    return own.map((cell) => ({ cell, habits, real: cell.real.meanUsd }));
  });
  const given = heldOut.map((each) => ({ ...each, ...forecastCell(each.cell, PRICED_AT, each.habits) }));
  const withSetup = scoreOf(given);
  const typical = scoreOf(
    heldOut.map((each) => ({ ...each, ...forecastCell(withoutSetup(each.cell), PRICED_AT, each.habits) })),
  );
  const table = tableOf([
    ['Forecast, set-up given', withSetup],
    ['Forecast, set-up unknown', typical],
    [
      'Marginal forecast, set-up given',
      scoreOf(given.map(({ cell, marginalUsd }) => ({ cell, usd: marginalUsd, real: realMarginalUsd(cell) }))),
    ],
    ['Shortest path', scoreOf(heldOut.map((each) => ({ ...each, usd: each.cell.floor.usdShipped })))],
  ]);
  const verdicts = TARGETS.map(
    ([text, figureOf]) => `${text}, ${isMissed(figureOf(withSetup)) ? '**missed**' : 'met'}`,
  );
  const errorOf = ({ median, p90, inRange }: Score): ForecastError => ({ median, p90, inRange });
  const { model = '', runs = [] } = cells[0] ?? {};
  const checked = { host: runs[0]?.host ?? '', model, withSetup: errorOf(withSetup), withoutSetup: errorOf(typical) };
  const size = `${cells.length} cells, ${tasks.length} tasks and ${cells.flatMap((cell) => cell.runs).length.toLocaleString('en-US')} runs`;
  return {
    figures: TARGETS.map(([, figureOf]) => figureOf(withSetup)),
    data: { format: 1, habits: countHabits(cells), checked },
    table: `${table}\n\n${size}. Targets for the first row: ${verdicts.join('; ')}.\n`,
  };
}
