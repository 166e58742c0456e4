/** The table of cells, and the charts of their tokens. */

import compare from 'semver/functions/compare.js';
import valid from 'semver/functions/valid.js';
import type { Cell } from '../../analysis/cell.js';
import type { Timing } from '../../analysis/count/latency.js';
import type { Tokens } from '../../analysis/count/trial.js';
import { groupBy, sum } from '../../base/lists.js';
import { counted, whole } from '../../base/numbers.js';
import { COLUMNS } from '../../recording/call.js';
import { byDriver, byScenario } from '../../recording/groups.js';
import { type Bar, type Bars, type Block, type Inline, table } from '../document.js';
import { barChart } from '../render/bar-chart.js';
import { lineChart } from '../render/line-chart.js';
import { COLUMN_NAMES } from './findings.js';

const MOST_CHARTED = 20;
const LEGEND = COLUMNS.map((column) => COLUMN_NAMES[column]);

export function statusText({ status, trial }: Cell): string {
  if (status !== 'not-measured') return status;
  return trial.notInstalled ? 'not installed' : 'not measured';
}

/** The median in milliseconds, with its interval, or its range when the rounds are too few for one. */
function times(timing: Timing | undefined): string {
  if (!timing) return 'not measured';
  const { median, min, max, interval } = timing;
  const [low, high] = interval ?? [min, max];
  return min === max ? whole(median) : `${whole(median)} (${whole(low)}–${whole(high)})`;
}

function row(cell: Cell, figures: Inline[], timings: string[]): Inline[] {
  const names = [cell.scenario.name, cell.driver.label];
  const blank = [...figures, ...timings].map(() => '');
  if (cell.status !== 'passed') return [...names, { strong: statusText(cell) }, ...blank];
  return [...names, whole(cell.trial.calls.length), ...(cell.ranked ? figures : figures.map(() => '–')), ...timings];
}

function tokenTable(cells: Cell[]): Block {
  const rows = cells.map((cell) => {
    const { tokens, instability } = cell;
    const total = { strong: whole(tokens.total) + (instability ? ' (unstable)' : '') };
    const figures = [...COLUMNS.map((column) => whole(tokens[column])), total, whole(cell.taskTokens)];
    return row(cell, figures, [times(cell.time?.latency), times(cell.time?.startup)]);
  });
  const tokenHead = ['Up-front', 'Requests', 'Replies', 'Files', 'Images', 'Total', 'Without up-front'];
  const head = ['Task', 'Tool', 'Calls', ...tokenHead, 'Latency, ms', 'Start-up, ms'];
  return { table: { head, rows, textColumns: 2 } };
}

function styleTable(cells: Cell[]): Block[] {
  const figures = ({ trial, turns, tokens }: Cell): string[] => [trial.calls.length, turns, tokens.total].map(whole);
  const rows = cells.flatMap((cell) => {
    const { scenario, driver, fluent } = cell;
    const inFluent = fluent && (fluent.ranked ? figures(fluent) : [statusText(fluent), '', '']);
    return inFluent ? [[scenario.name, driver.label, ...figures(cell).slice(1), ...inFluent]] : [];
  });
  return table(['Task', 'Tool', 'Turns', 'Tokens', 'Fluent calls', 'Fluent turns', 'Fluent tokens'], rows, 2);
}

function barOf(name: string, tokens: Tokens): Bar {
  return { name, values: COLUMNS.map((column) => tokens[column]) };
}

function barsOf(cells: Cell[]): Bars['groups'] {
  return [...byScenario(cells.filter(({ driver }) => !driver.reference))].map(([name, own]) => ({
    name,
    bars: own.map((cell) =>
      cell.ranked
        ? barOf(cell.driver.label, cell.tokens)
        : { name: cell.driver.label, values: [], note: statusText(cell) },
    ),
  }));
}

function tokenChart(cells: Cell[]): Block[] {
  const all = barsOf(cells);
  const sizeOf = ({ bars }: Bars['groups'][number]): number => sum(bars.flatMap(({ values }) => values));
  const groups = all.length > MOST_CHARTED ? all.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MOST_CHARTED) : all;
  const title = `Tokens by source${groups.length < all.length ? `, in the ${MOST_CHARTED} largest tasks` : ''}`;
  return barChart('tokens.svg', title, { legend: LEGEND, groups });
}

export function resultBlocks(cells: Cell[]): Block[] {
  if (cells.length === 0) return [];
  const rounds = Math.max(...cells.map(({ latencies }) => latencies.length));
  const spread = cells.some(({ time }) => time?.latency.interval)
    ? ', with a 95% interval'
    : rounds > 1
      ? ', with the range'
      : '';
  const timing = rounds > 0 ? ` Times are the median of ${counted(rounds, 'round')}${spread}.` : '';
  return [
    {
      paragraph: `Up-front text is what the model reads before its first call: a server's definitions, or a CLI's skill.${timing}`,
    },
    tokenTable(cells),
    ...styleTable(cells),
    ...tokenChart(cells),
  ];
}

export function releaseBlocks(cells: Cell[]): Block[] {
  const groups = [...groupBy(cells, ({ driver }) => driver.name)].flatMap(([name, own]) => {
    // A server that was never started has not told its version.
    if (new Set(own.filter(({ ranked }) => ranked).map(({ version }) => version)).size < 2) return [];
    const ordered = own.toSorted((a, b) => (valid(a.version) && valid(b.version) ? compare(a.version, b.version) : 0));
    const scenarios = [...byScenario(own).keys()];
    return barsOf(ordered)
      .sort((a, b) => scenarios.indexOf(a.name) - scenarios.indexOf(b.name))
      .map((group) => ({ ...group, name: `${group.name}, ${name}` }));
  });
  return barChart('releases.svg', 'Cost by release, in tokens', {
    legend: LEGEND,
    groups: groups.slice(0, MOST_CHARTED),
  });
}

/** For scenarios that give their `size`. */
export function sweepBlocks(cells: Cell[]): Block[] {
  const sizes = [...new Set(cells.map(({ scenario }) => scenario.size ?? 0))].sort((a, b) => a - b);
  const drivers = [...byDriver(cells.filter(({ driver }) => !driver.reference))];
  const lines = drivers.map(([name, own]) => ({
    name,
    points: own
      .filter(({ ranked }) => ranked)
      .map(({ scenario, taskTokens }): [number, number] => [scenario.size ?? 0, taskTokens])
      .sort(([a], [b]) => a - b),
  }));
  if (drivers.length === 0) return [];
  const rows = drivers.map(([name, own]) => [
    name,
    ...sizes
      .map((size) => own.find(({ scenario }) => scenario.size === size))
      .map((cell) => (!cell ? '' : cell.ranked ? whole(cell.taskTokens) : statusText(cell))),
  ]);
  const panel = { title: 'Tokens without up-front text', xLabel: 'page size', lines };
  return [
    { paragraph: 'Tokens without the up-front text, by the size that each task states for its page.' },
    { table: { head: ['Tool', ...sizes.map(whole)], rows, textColumns: 1 } },
    ...lineChart('sweep.svg', 'How cost grows with the page', [panel]),
  ];
}

/** For scenarios that are tagged `capability`. */
export function capabilityBlocks(cells: Cell[]): Block[] {
  if (cells.length === 0) return [];
  const labels = [...byDriver(cells).keys()];
  const entry = (cell: Cell | undefined): Inline => {
    if (!cell) return '';
    if (cell.status !== 'passed') return cell.status === 'failed' ? { strong: 'failed' } : statusText(cell);
    return `${cell.trial.workarounds?.length ? 'workaround' : 'native'}${cell.ranked ? `, ${whole(cell.taskTokens)}` : ''}`;
  };
  const rows = [...byScenario(cells)].map(([name, own]) => [
    name,
    ...labels.map((label) => entry(own.find(({ driver }) => driver.label === label))),
  ]);
  return [
    {
      paragraph:
        'Each row is a small task. The number is its tokens, without the ' +
        'up-front text. A workaround gets there by other means, such as running code, and is charged in full.',
    },
    { table: { head: ['Capability', ...labels], rows, textColumns: labels.length + 1 } },
  ];
}
