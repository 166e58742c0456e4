import { defersTools } from '../../analysis/billing/opening.js';
import { type Cell, isBill } from '../../analysis/cell.js';
import { byScenario, leadOf, standings } from '../../analysis/compare.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { counted, dollars, whole } from '../../base/numbers.js';
import type { Block, Inline } from '../document.js';
import { lineChart, type Panel } from '../render/line-chart.js';

const HEAD = [
  'Scenario',
  'Driver',
  'Turns',
  'Peak context',
  'Uncached',
  'Cache write',
  'Cache read',
  'Output',
  '$ per 1,000 runs',
  'Break-even',
];

function rowsOf(cells: Cell[], pairing: number): Inline[][] {
  const lead = leadOf(standings(cells), pairing);
  return cells.map(({ scenario, driver, bills }) => {
    const bill = bills[pairing];
    if (!isBill(bill)) return [scenario.name, driver.label, 'unavailable', ...HEAD.slice(3).map(() => '')];
    const leads = lead?.label === driver.label && lead.breakEvenTurns > 0;
    const price = dollars(bill.usd * 1000);
    const counts = [bill.turns, bill.peakContext, bill.input, bill.cacheWrite, bill.cacheRead, bill.output].map(whole);
    return [
      scenario.name,
      driver.label,
      ...counts,
      leads ? { strong: price } : price,
      leads ? counted(lead.breakEvenTurns, 'turn') : '',
    ];
  });
}

function pairingBlocks(cells: Cell[], { pairings }: MeasuredRun, index: number): Block[] {
  const bills = cells.flatMap((cell) => cell.bills[index] ?? []);
  const priced = bills.find(isBill);
  const reasons = new Set(bills.flatMap((bill) => (isBill(bill) ? [] : [`Unavailable: ${bill.unavailable}.`])));
  const pairing = pairings[index];
  const deferral =
    priced && pairing && defersTools(pairing)
      ? ['It defers tool definitions: a search turn loads just those that are used.']
      : [];
  const basis = priced
    ? [
        `Token counts: ${priced.accuracy}. The host's system prompt is set at ${whole(priced.systemPromptTokens)} tokens.`,
      ]
    : [];
  return [
    { heading: `${pairings[index]?.model.id} in ${pairings[index]?.host.id}`, level: 3 },
    { paragraph: [...basis, ...deferral, ...reasons].join(' ') },
    {
      table: { head: HEAD, rows: [...byScenario(cells).values()].flatMap((row) => rowsOf(row, index)), textColumns: 2 },
    },
  ];
}

/** Shows the scenario with the most calls, where growth is easiest to see. */
function contextChart(cells: Cell[], { pairings }: MeasuredRun): Block[] {
  const longest = cells.reduce((most, cell) =>
    cell.trial.calls.length > most.trial.calls.length ? cell : most,
  ).scenario;
  const panels = pairings.map(({ model, host }, index): Panel => {
    const lines = cells.flatMap(({ scenario, driver, bills }) => {
      const bill = bills[index];
      if (scenario !== longest || !isBill(bill)) return [];
      return [{ name: driver.label, points: bill.context.map((size, turn): [number, number] => [turn + 1, size]) }];
    });
    return { title: `${model.id} in ${host.id}`, xLabel: 'turn', lines };
  });
  const drawn = panels.filter(({ lines }) => lines.length > 0);
  return drawn.length > 0
    ? [{ chart: lineChart('context.svg', `Tokens in context, turn by turn: ${longest.name}`, drawn) }]
    : [];
}

export function billBlocks(all: Cell[], run: MeasuredRun): Block[] {
  const cells = all.filter(({ ranked, trial }) => ranked && !trial.agent);
  if (cells.length === 0) return [];
  return [
    {
      paragraph: [
        { strong: 'These bills are a floor.' },
        ' A replay is the shortest path, with no reasoning text and no wrong turns. Every turn sends the whole history again, ' +
          "and each run starts with a cold cache. Break-even is how many extra turns, each a small call, would wipe out the cheapest driver's lead.",
      ],
    },
    ...run.pairings.flatMap((_, index) => pairingBlocks(cells, run, index)),
    ...contextChart(cells, run),
  ];
}
