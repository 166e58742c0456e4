/** How the tools compare in tokens and time. Each is derived from the data, with no expected winner. */
import { type Cell, taskTokens } from '../../analysis/cell.js';
import {
  byScenario,
  COLUMNS,
  type DriverTotals,
  latencyDifference,
  rankDrivers,
  totalsOf,
} from '../../analysis/compare.js';
import { ROUNDS_FOR_INTERVAL, timingOf } from '../../analysis/count/latency.js';
import { DEFAULT_TOLERANCE, exceeds } from '../../analysis/count/tolerance.js';
import { counted, duration, listed, listedUpTo, percent, signed, whole } from '../../base/numbers.js';
import { type Block, type Inline, list } from '../document.js';

const MOST_NAMED = 12;

export const COLUMN_NAMES = {
  upfront: 'up-front text',
  requests: 'requests',
  replies: 'replies',
  files: 'files read',
  images: 'images',
};

function byTokens(contenders: DriverTotals[], tokensOf: (totals: DriverTotals) => number, scope: string): Inline {
  const sorted = contenders
    .map((totals) => ({ label: totals.label, tokens: tokensOf(totals) }))
    .sort((a, b) => a.tokens - b.tokens);
  const [first, ...others] = sorted as [(typeof sorted)[number], ...typeof sorted];
  const tied = others.filter(({ tokens }) => !exceeds(tokens - first.tokens, first.tokens));
  const costlier = others.slice(tied.length);
  if (costlier.length === 0) {
    return [
      { strong: `No difference in tokens ${scope}, beyond the tolerance of ${DEFAULT_TOLERANCE.percent}%:` },
      ` ${listed(sorted.map(({ label, tokens }) => `${whole(tokens)} for ${label}`))}.`,
    ];
  }
  const winners = listed([first, ...tied].map(({ label }) => label));
  const rest = costlier.map(
    ({ label, tokens }) => `${percent(1 - first.tokens / tokens)} less than ${label} (${whole(tokens)})`,
  );
  return [
    { strong: `${winners} ${tied.length > 0 ? 'use' : 'uses'} the fewest tokens ${scope}:` },
    ` ${whole(first.tokens)}, which is ${listed(rest)}.`,
  ];
}

function sourceOfGap(cheapest: DriverTotals, costliest: DriverTotals): Inline[] {
  const gap = costliest.tokens.total - cheapest.tokens.total;
  if (!exceeds(gap, cheapest.tokens.total)) return [];
  const columns = COLUMNS.map((column) => ({ column, more: costliest.tokens[column] - cheapest.tokens[column] }))
    .filter(({ more }) => more !== 0)
    .sort((a, b) => Math.abs(b.more) - Math.abs(a.more));
  const shares = columns.map(({ column, more }) => `${COLUMN_NAMES[column]} (${signed(more)})`);
  return [`The ${whole(gap)} more that ${costliest.label} uses than ${cheapest.label} come from ${listed(shares)}.`];
}

/** One large page can make up most of a sum, so the drivers are also ranked without it. */
function dominance(contenders: DriverTotals[]): Inline[] {
  const cells = contenders.flatMap((totals) => totals.cells);
  const shares = [...byScenario(cells)].map(([name, own]) => ({ name, tokens: totalsOf(name, own).tokens.total }));
  const [largest] = shares.toSorted((a, b) => b.tokens - a.tokens);
  const share = (largest?.tokens ?? 0) / totalsOf('', cells).tokens.total;
  if (!largest || shares.length < 3 || !(share > 0.5)) return [];
  const others = rankDrivers(cells.filter(({ scenario }) => scenario.name !== largest.name));
  const scope = `without ${largest.name}, which is ${percent(share)} of all these tokens`;
  return [byTokens(others, ({ tokens }) => tokens.total, scope)];
}

function bySpeed(contenders: DriverTotals[]): Inline[] {
  if (contenders.some(({ latencies }) => latencies.length === 0))
    return ['Latency was not measured, since trials ran side by side.'];
  const median = (samples: number[]): number => timingOf(samples).median;
  const sorted = contenders.toSorted((a, b) => median(a.latencies) - median(b.latencies));
  const [first, second] = sorted as [DriverTotals, DriverTotals];
  const each = (of: 'latencies' | 'startups'): string =>
    listed(sorted.map((totals) => `${duration(median(totals[of]))} for ${totals.label}`));
  const figures = ` calls took ${each('latencies')}. Start-up, which is timed separately, took ${each('startups')}.`;
  const difference = latencyDifference(first, second);
  if (!difference) return [[{ strong: 'Times come from separate runs, and are not compared:' }, figures]];
  if (!difference.interval) {
    const caution = ` A verdict takes ${ROUNDS_FOR_INTERVAL} rounds, and this run had ${first.latencies.length}.`;
    const always = sorted.slice(1).every((other) => (latencyDifference(first, other)?.max ?? 0) < 0);
    const when = first.latencies.length > 1 ? 'in every round' : 'this time';
    return [[{ strong: `${always ? first.label : 'No tool'} was the fastest ${when}:` }, figures + caution]];
  }
  const [low, high] = difference.interval;
  const interval = ` The 95% interval of ${second.label}'s time minus ${first.label}'s is ${duration(-high)} to ${duration(-low)}.`;
  const verdict =
    difference.verdict === 'faster'
      ? `${first.label} is the fastest:`
      : `No clear difference in speed between ${first.label} and ${second.label}:`;
  return [[{ strong: verdict }, figures + interval]];
}

export function tokenFindings(cells: Cell[]): Block[] {
  const contenders = rankDrivers(cells);
  const [cheapest, costliest] = [contenders[0], contenders.at(-1)];
  if (!cheapest || !costliest || cheapest === costliest) return [];
  const labels = listed(contenders.map(({ label }) => label));
  const names = listedUpTo(
    MOST_NAMED,
    cheapest.cells.map(({ scenario }) => scenario.name),
  );
  return [
    { paragraph: `Summed over the ${counted(cheapest.cells.length, 'task')} that ${labels} passed (${names}):` },
    ...list([
      byTokens(contenders, ({ tokens }) => tokens.total, 'in all'),
      ...sourceOfGap(cheapest, costliest),
      byTokens(contenders, ({ tokens }) => taskTokens(tokens), 'without the up-front text'),
      ...dominance(contenders),
      ...bySpeed(contenders),
    ]),
  ];
}
