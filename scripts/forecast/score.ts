/** The forecast against real runs, source by source, with constants that were counted without the runs that they forecast. */

import { markdownTable } from 'markdown-table';
import { mean, quantile } from 'simple-statistics';
import { CLEAR_LEAD, isClear } from '../../src/analysis/choose/pair.js';
import { type Forecast, forecast, usdOfRun } from '../../src/analysis/price/forecast.js';
import { asIfShown } from '../../src/analysis/price/path.js';
import { groupBy, sum } from '../../src/base/lists.js';
import { whole } from '../../src/base/numbers.js';
import type { ForecastData, Habits } from '../../src/spec/catalog/forecast.js';
import { type Figure, isMissed } from '../targets.js';
import { pathOfCell } from './cells.js';
import { countHabits, PRICED_AT } from './habits.js';
import type { RealCell } from './real-cells.js';

/** The data does not say how long a saved reply was. This is about the most that Claude Code's shell shows whole. */
const SAVED_TOKENS = 10_000;

interface Estimate extends Forecast {
  cell: RealCell;
  real: number;
  /** The whole bill with no credit for a saved reply, as a choice takes it. */
  fairUsd: number;
}

type Score = Record<
  'median' | 'p90' | 'addedMedian' | 'inRange' | 'ordered' | 'named' | 'right' | 'fairNamed' | 'fairRight',
  number
> & { pairs: number };

/** Lower is better in each. */
const TARGETS: [text: string, valueOf: (score: Score) => number, target: number][] = [
  ['the median error', ({ median }) => median, 12],
  ["the range's distance from 80%", ({ inRange }) => Math.abs(inRange - 80), 5],
  ['the pairs out of order', ({ ordered }) => 100 - ordered, 20],
  ['the pairs with no tool named', ({ fairNamed }) => 100 - fairNamed, 40],
  ['the tools wrongly named', ({ fairRight }) => 100 - fairRight, 10],
];
/** For the targets that are not reached yet. Each may only be lowered. */
const PUBLISHED: Record<string, number> = {
  "For kunchenguid/axi, the range's distance from 80%": 5.9,
  'For kunchenguid/axi, the tools wrongly named': 16.6,
  "For chief-builder/cli-vs-mcp, the range's distance from 80%": 20,
  "For scalekit-inc/mcp-vs-cli-benchmark, the range's distance from 80%": 13.3,
};

const inPercent = (fraction: number): number => Number((fraction * 100).toFixed(1));
const shareOf = <T>(items: T[], test: (item: T) => boolean): number =>
  inPercent(mean(items.map((item) => Number(test(item)))));

function estimateOf(cell: RealCell, habits: Habits, isSetupGiven = true): Estimate {
  const setup = isSetupGiven ? cell.setup : { shippedFirstRequest: cell.setup?.shippedFirstRequest };
  const { path, terms } = pathOfCell({ ...cell, setup }, PRICED_AT, habits);
  const turns = path.turns.map((turn) => ({ ...turn, hidden: (turn.shortened ?? 0) * SAVED_TOKENS }));
  const fairUsd = usdOfRun(asIfShown({ ...path, turns }), terms.setup, terms);
  return { ...forecast([path], terms), cell, real: cell.real.meanUsd, fairUsd };
}

function scoreOf(estimates: Estimate[]): Score {
  // Tools are compared on one task in one sitting, since an author's set-up changed between sittings.
  const groups = [...groupBy(estimates, ({ cell }) => [cell.suite, cell.task, cell.batch].join('/')).values()];
  // The data gives each first request with its tool in it. The cheapest of a pair stands for the session without one.
  const baseOf = ({ usd, addedUsd }: Estimate): number => usd - addedUsd;
  const pairs = groups.flatMap((group) =>
    group.flatMap((a) =>
      group.filter((b) => b.real > a.real * CLEAR_LEAD).map((b) => ({ a, b, base: Math.min(baseOf(a), baseOf(b)) })),
    ),
  );
  const verdicts = (key: 'usd' | 'fairUsd'): [named: number, right: number] => {
    const added = pairs.map(({ a, b, base }): [number, number] => [a[key] - base, b[key] - base]);
    const isNamed = ([a, b]: [number, number]): boolean => isClear([a, b], CLEAR_LEAD) || isClear([b, a], CLEAR_LEAD);
    return [shareOf(added, isNamed), shareOf(added.filter(isNamed), ([a, b]) => a < b)];
  };
  const errors = estimates.map(({ usd, real }) => Math.abs(usd / real - 1));
  const addedErrors = estimates.map((each) => Math.abs((each.usd - each.real) / (each.real - baseOf(each))));
  const [named, right] = verdicts('usd');
  const [fairNamed, fairRight] = verdicts('fairUsd');
  return {
    median: inPercent(quantile(errors, 0.5)),
    p90: inPercent(quantile(errors, 0.9)),
    addedMedian: inPercent(quantile(addedErrors, 0.5)),
    inRange: shareOf(estimates, ({ low, high, real }) => low <= real && real <= high),
    pairs: pairs.length,
    ordered: shareOf(pairs, ({ a, b }) => a.usd < b.usd),
    named,
    right,
    fairNamed,
    fairRight,
  };
}

function tableOf(head: string[], rows: (string | number)[][], textColumns: number): string {
  const shown = rows.map((row) => row.map((value) => (typeof value === 'number' ? `${value.toFixed(1)}%` : value)));
  return markdownTable([head, ...shown], { align: head.map((_, index) => (index < textColumns ? 'l' : 'r')) });
}

/** The content of catalog/forecast.yaml, and the tables of docs/internals/forecast.md. */
export function scoreForecast(cells: RealCell[]): { data: ForecastData; table: string; figures: Figure[] } {
  const taskOf = ({ suite, task }: RealCell): string => `${suite}/${task}`;
  const byTask = new Map(
    [...groupBy(cells, taskOf).keys()].map((task) => [
      task,
      countHabits(cells.filter((cell) => taskOf(cell) !== task)),
    ]),
  );
  const sources = [...groupBy(cells, ({ author }) => author)].map(([source, own]) => {
    const ofOthers = countHabits(cells.filter(({ author }) => author !== source));
    const byOtherTasks = (isSetupGiven: boolean): Score =>
      scoreOf(own.map((cell) => estimateOf(cell, byTask.get(taskOf(cell)) as Habits, isSetupGiven)));
    const unseen = scoreOf(own.map((cell) => estimateOf(cell, ofOthers)));
    return { source, own, given: byOtherTasks(true), unseen, typical: byOtherTasks(false) };
  });
  const errorRows = sources.flatMap(({ source, given, unseen, typical }) =>
    Object.entries({ 'the task': given, 'the source': unseen, 'the task, and the set-up': typical }).map(
      ([leftOut, score]) => [
        source,
        leftOut,
        score.median,
        score.p90,
        score === typical ? '' : score.addedMedian,
        score.inRange,
        score.ordered,
      ],
    ),
  );
  const verdictRows = sources.flatMap(({ source, given, unseen }) =>
    Object.entries({ 'the task': given, 'the source': unseen }).map(
      ([leftOut, { pairs, fairNamed, fairRight, named, right }]) => [
        source,
        leftOut,
        whole(pairs),
        fairNamed,
        fairRight,
        named,
        right,
      ],
    ),
  );
  const figures = sources.flatMap(({ source, given }) =>
    TARGETS.map(([text, valueOf, target]): Figure => {
      const name = `For ${source}, ${text}`;
      return { name, value: valueOf(given), target, published: PUBLISHED[name] };
    }),
  );
  const sizes = sources.map(
    ({ source, own }) =>
      `${source}: ${own.length} cells, ${groupBy(own, taskOf).size} tasks and ${whole(sum(own.map(({ real }) => real.runs)))} runs.`,
  );
  const misses = figures
    .filter(isMissed)
    .map(({ name, value, target }) => `- **Missed.** ${name}: ${value.toFixed(1)}, where the target is ${target}.`);
  const checked = sources.map(({ source, own: [first], given: { median, addedMedian, inRange } }) => ({
    source,
    host: first?.host ?? '',
    model: first?.model ?? '',
    median,
    addedMedian,
    inRange,
  }));
  const parts = [
    tableOf(
      ['Source', 'Left out', 'Median error', 'p90', 'Median of what is added', 'In range', 'Pairs in order'],
      errorRows,
      2,
    ),
    tableOf(
      ['Source', 'Left out', 'Pairs', 'Tool named', 'Rightly', 'Named, with credit', 'Rightly, with credit'],
      verdictRows,
      2,
    ),
    sizes.join('\n'),
    ...(misses.length > 0 ? [misses.join('\n')] : []),
  ];
  return { figures, data: { format: 1, habits: countHabits(cells), checked }, table: `${parts.join('\n\n')}\n` };
}
