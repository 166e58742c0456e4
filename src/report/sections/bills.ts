import { type Bill, billName } from '../../analysis/billing/bill.js';
import { defersTools } from '../../analysis/billing/opening.js';
import { type Cell, isBill } from '../../analysis/cell.js';
import { byScenario, leadOf, rankDrivers } from '../../analysis/compare.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { largest } from '../../base/lists.js';
import { counted, dollarRange, whole } from '../../base/numbers.js';
import { type Block, type Inline, table } from '../document.js';
import { lineChart, type Panel } from '../render/line-chart.js';

export const USAGE_HEAD = ['Turns', 'Peak context', 'Uncached', 'Cache write', 'Cache read', 'Output'];
const HEAD = ['Scenario', 'Driver', ...USAGE_HEAD, '$ per 1,000 runs', 'Break-even'];

export function usageCells({ turns, peakContext, input, cacheWrite, cacheRead, output }: Bill): string[] {
  return [turns, peakContext, input, cacheWrite, cacheRead, output].map(whole);
}

export type Pairing = MeasuredRun['pairings'][number];

export function pairingName({ model, host }: Pairing): string {
  return billName({ model: model.id, host: host.id, guess: host.guess || undefined });
}

function basisOf({ host: { id, guess, measured } }: Pairing, { accuracy, systemPromptTokens }: Bill): string {
  const profile = measured && `${id} ${measured.version} with ${measured.model} on ${measured.date}`;
  const origin = guess
    ? `The host's profile is a guess${profile ? `, taken from ${profile}. "toolmeter calibrate" can measure it` : ''}. `
    : (profile ?? '') && `The host's profile was measured on ${profile}. `;
  return `Token counts: ${accuracy}. ${origin}The host's own prompt and tools take ${whole(systemPromptTokens)} tokens.`;
}

function deferralOf(pairing: Pairing): string | undefined {
  const { calling, toolSearch } = pairing.host;
  if (!defersTools(pairing)) return undefined;
  if (calling === 'code')
    return "In its code mode, the model may print just the tools that it needs, their names first, or all of the server's. The dollars are the range over these, and the tokens are for the first.";
  const which = toolSearch?.fromTools ? ` of a server with ${toolSearch.fromTools} tools or more` : '';
  return `It defers tool definitions${which}: a search turn loads just those that are used.`;
}

function rowsOf(cells: Cell[], pairing: number): Inline[][] {
  const lead = leadOf(rankDrivers(cells), pairing);
  return cells.map(({ scenario, driver, bills }) => {
    const bill = bills[pairing];
    if (!isBill(bill)) return [scenario.name, driver.label, 'unavailable', ...HEAD.slice(3).map(() => '')];
    const leads = lead?.first.label === driver.label && lead.breakEvenTurns > 0;
    const price = dollarRange((bill.usdByLookUp ?? [bill.usd]).map((usd) => usd * 1000));
    const verdict = leads ? [{ strong: price }, counted(lead.breakEvenTurns, 'turn')] : [price, ''];
    return [scenario.name, driver.label, ...usageCells(bill), ...verdict];
  });
}

function pairingBlocks(cells: Cell[], pairing: Pairing, index: number): Block[] {
  const bills = cells.flatMap((cell) => cell.bills[index] ?? []);
  const priced = bills.find(isBill);
  const reasons = new Set(bills.flatMap((bill) => (isBill(bill) ? [] : [`Unavailable: ${bill.unavailable}.`])));
  const rows = [...byScenario(cells).values()].flatMap((row) => rowsOf(row, index));
  return [
    { heading: pairingName(pairing), level: 3 },
    {
      paragraph: [priced && basisOf(pairing, priced), priced && deferralOf(pairing), ...reasons]
        .filter(Boolean)
        .join(' '),
    },
    ...table(HEAD, rows, 2),
  ];
}

/** Shows the scenario with the most calls, where growth is easiest to see. */
function contextChart(cells: Cell[], { pairings }: MeasuredRun): Block[] {
  const longest = (largest(cells, ({ trial }) => trial.calls.length) as Cell).scenario;
  const panels = pairings.map((pairing, index): Panel => {
    const lines = cells.flatMap(({ scenario, driver, bills }) => {
      const bill = bills[index];
      if (scenario !== longest || !isBill(bill)) return [];
      return [{ name: driver.label, points: bill.context.map((size, turn): [number, number] => [turn + 1, size]) }];
    });
    return { title: pairingName(pairing), xLabel: 'turn', lines };
  });
  return lineChart('context.svg', `Tokens in context, turn by turn: ${longest.name}`, panels);
}

export function billBlocks(all: Cell[], run: MeasuredRun): Block[] {
  const cells = all.filter(({ ranked, trial }) => ranked && !trial.agent);
  if (cells.length === 0) return [];
  return [
    {
      paragraph: [
        { strong: 'These bills are a floor.' },
        ' A replay is the shortest path, with no reasoning text and no wrong turns. Every turn sends the whole history again, ' +
          "and each run starts with a cold cache. Break-even is how many extra turns, each a small call, would cancel the cheapest driver's lead.",
      ],
    },
    ...run.pairings.flatMap((pairing, index) => pairingBlocks(cells, pairing, index)),
    ...contextChart(cells, run),
  ];
}
