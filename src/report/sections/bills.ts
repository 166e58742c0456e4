import type { Analysis } from '../../analysis/analyse.js';
import type { Cell } from '../../analysis/cell.js';
import type { HostChoice } from '../../analysis/choose/comparison.js';
import type { PriceList, PriceRow } from '../../analysis/choose/price-list.js';
import type { Bill } from '../../analysis/price/bill.js';
import type { Forecast } from '../../analysis/price/forecast.js';
import type { Terms } from '../../analysis/price/terms.js';
import { largest } from '../../base/lists.js';
import { counted, dollarRange, dollars, isPriced, whole } from '../../base/numbers.js';
import { byDriver } from '../../recording/groups.js';
import { type Block, type Inline, list, table } from '../document.js';
import { lineChart } from '../render/line-chart.js';
import { percentRange, setupText } from './assumptions.js';
import { billFindings } from './bill-findings.js';
import { byHost } from './views.js';

export const USAGE_HEAD = ['Turns', 'Peak context', 'Uncached', 'Cache write', 'Cache read', 'Output'];
const FORECAST_HEAD = [
  'Task',
  'Tool',
  'Adds to one run',
  'Context left',
  'Whole bill',
  'Its range',
  'In an open session',
];
const PATH_HEAD = ['Task', 'Tool', ...USAGE_HEAD, 'Shortest path', 'Break-even'];

export function usageCells({ turns, peakContext, input, cacheWrite, cacheRead, output }: Bill): string[] {
  // A log with only totals has no turns.
  const known = [turns, peakContext].map((count) => (turns > 0 ? whole(count) : '–'));
  return [...known, ...[input, cacheWrite, cacheRead, output].map(whole)];
}

function rangeText({ low, high }: Pick<Forecast, 'low' | 'high'>): string {
  return `${dollars(low)} to ${dollars(high)}`;
}

function forecastBasisOf(terms: Terms): string {
  const { host, setup } = terms;
  const held = host.forecast.checks.map(({ inRange }) => inRange);
  const range =
    !setup.knows.size || !setup.knows.warmth
      ? 'The range reaches from a small set-up to a large one with an empty cache. Give your own under "setup" in toolmeter.yaml, for a narrower one.'
      : held.length > 0
        ? `On real runs, such a range held ${percentRange(held)} of the bills, by author.`
        : 'The range is borrowed from other agents, and was not checked for this one.';
  return `The whole bill assumes ${setupText(terms)}. ${range}`;
}

function basisOf({ host: { id, guess, measured, systemPromptTokens } }: Terms): string {
  const profile = measured && `${id} ${measured.version} with ${measured.model} on ${measured.date}`;
  const origin = guess
    ? `The host's profile is a guess${profile ? `, taken from ${profile}. "toolmeter calibrate" can measure it` : ''}. `
    : (profile ?? '') && `The host's profile was measured on ${profile}. `;
  return `${origin}The shortest path starts from the host's own prompt and tools, which take ${whole(systemPromptTokens)} tokens.`;
}

function deferralOf({ host: { calling, code, toolSearch }, defers }: Terms): string | undefined {
  if (!defers) return undefined;
  if (calling === 'code')
    return `In its code mode, the model may print just the tools that it needs, or their names first${code?.lookUps.all ? ", or all of the server's" : ''}. The dollars are the range over these, and the tokens are for the first.`;
  const which = toolSearch?.fromTools ? ` of a server with ${toolSearch.fromTools} tools or more` : '';
  return `It defers tool definitions${which}: a search turn loads just those that are used.`;
}

function forecastRow({ cell: { scenario, driver }, bill, leads }: PriceRow): Inline[][] {
  if (bill.unavailable !== undefined || !isPriced(bill.usd)) return [];
  const { forecast } = bill;
  const usd = dollars(forecast.addedUsd);
  return [
    [
      scenario.name,
      driver.label,
      leads ? { strong: usd } : usd,
      whole(bill.contextTokens),
      dollars(forecast.usd),
      rangeText(forecast),
      dollars(forecast.marginalUsd),
    ],
  ];
}

function pathRow({ cell: { scenario, driver }, bill, breakEvenTurns }: PriceRow): Inline[] {
  const names = [scenario.name, driver.label];
  if (bill.unavailable !== undefined) return [...names, 'unavailable', ...PATH_HEAD.slice(3).map(() => '')];
  const cost = dollarRange(bill.usdRange ?? [bill.usd]);
  return [...names, ...usageCells(bill), cost, breakEvenTurns ? counted(breakEvenTurns, 'turn') : ''];
}

function priceListBlocks({ terms, rows }: PriceList, isCompared: boolean): Block[] {
  const reasons = new Set(rows.flatMap(({ bill }) => (bill.unavailable ? `Unavailable: ${bill.unavailable}.` : [])));
  const basis = rows.some(({ bill }) => !bill.unavailable) ? [basisOf(terms), deferralOf(terms)] : [];
  // One tool has no lead to cancel.
  const columns = PATH_HEAD.length - Number(!isCompared);
  const forecasts = table(FORECAST_HEAD, rows.flatMap(forecastRow), 2);
  const paths = rows.map((row) => pathRow(row).slice(0, columns));
  return [
    { heading: terms.name, level: 3 },
    ...(forecasts.length > 0 ? [{ paragraph: forecastBasisOf(terms) }, ...forecasts] : []),
    { paragraph: [...basis, ...reasons].filter(Boolean).join(' ') },
    ...table(PATH_HEAD.slice(0, columns), paths, 2),
  ];
}

/** Shows the scenario with the most calls, where growth is easiest to see. */
function contextChart(cells: Cell[], { terms, rows }: PriceList): Block[] {
  const longest = (largest(cells, ({ trial }) => trial.calls.length) as Cell).scenario;
  const lines = rows.flatMap(({ cell, bill }) => {
    if (cell.scenario !== longest || bill.unavailable !== undefined) return [];
    return [{ name: cell.driver.label, points: bill.context.map((size, turn): [number, number] => [turn + 1, size]) }];
  });
  const panel = { title: terms.name, xLabel: 'turn', lines };
  return lineChart('context.svg', `Tokens in context, turn by turn: ${longest.name}`, [panel]);
}

export function billBlocks({ priceLists, comparison }: Analysis): Block[] {
  const cells = priceLists[0]?.rows.map(({ cell }) => cell) ?? [];
  if (cells.length === 0) return [];
  const isCompared = byDriver(cells).size > 1;
  const blocksOf = (choice: HostChoice): Block[] => {
    const { terms } = choice;
    const own = priceLists.find((each) => each.terms === terms);
    const command = { code: `toolmeter report --host ${terms.host.id} --model ${terms.model.id}` };
    if (!own) return [{ paragraph: ['This run is large. For these figures, run ', command, ' on its folder.'] }];
    return [...priceListBlocks(own, isCompared), ...list(billFindings(choice))];
  };
  const isShown = (choice: HostChoice): boolean => choice.isOwn || choice === comparison.lead;
  const ifCompared = (text: string): string => (isCompared ? text : '');
  return [
    {
      paragraph: [
        { strong: 'The forecast' },
        ` is what a real agent is expected to pay for one run, with its prose, its extra turns and its reads of long replies. What a tool adds is that, minus the same session without the tool.${ifCompared(' It is bold where it clearly leads.')} In an open session, the start of the prompt is already paid for. `,
        { strong: 'The shortest path' },
        ' is the replay alone, from a cold cache, and a real bill may be above or below it.',
        ifCompared(" Break-even is how many extra turns, each a small call, would cancel the cheapest path's lead."),
      ],
    },
    ...byHost(comparison, blocksOf, isShown),
    ...byHost(comparison, ({ terms }) =>
      priceLists.flatMap((each) => (each.terms === terms ? contextChart(cells, each) : [])),
    ),
  ];
}
