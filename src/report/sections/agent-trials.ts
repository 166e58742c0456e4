/** Live trials: how often the model succeeded, at what cost, and how that compares with the replay. */
import type { AgentCell, Analysis } from '../../analysis/analyse.js';
import type { Mean } from '../../analysis/price/agents/trials.js';
import { dollars, listed, whole } from '../../base/numbers.js';
import { type Block, type Inline, list, table } from '../document.js';
import { nameOf } from './agent-run.js';

const HEAD = ['Run', 'Passed', 'Success rate', 'Turns', 'Cost', 'Cost for each success', 'Shortest path', 'Ratio'];

function withInterval(value: Mean | undefined, show: (value: number) => string): string {
  if (!value) return '–';
  return value.interval
    ? `${show(value.mean)} (${value.interval.map((end) => show(end)).join('–')})`
    : show(value.mean);
}

function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}

export function eachTrial(cells: AgentCell[]): Block[] {
  const rows = cells.flatMap((cell) =>
    cell.rounds.flatMap(({ trial, agent }) => {
      if (!agent?.run.live) return [];
      const { turns, peakContext, output, usd } = agent.bill;
      const figures = [turns, agent.calls, peakContext, output].map(whole);
      return [[nameOf(cell), `${trial.round + 1}: ${trial.status.replace('-', ' ')}`, ...figures, dollars(usd)]];
    }),
  );
  const head = ['Run', 'Trial', 'Turns', 'Calls', 'Peak context', 'Output', 'Cost'];
  return table(head, rows, 2);
}

export function trialBlocks(analysis: Analysis): Block[] {
  const live = analysis.live.map(({ cell, trials }) => ({ cell, ...trials }));
  if (live.length === 0) return [];
  const rows = live.map(({ cell, trials, passed, successRate, turns, usd, usdPerSuccess, floor, ratioToFloor }) => [
    nameOf(cell),
    `${passed} of ${trials}`,
    withInterval(successRate, (rate) => `${whole(rate * 100)}%`),
    withInterval(turns, (count) => count.toFixed(1)),
    withInterval(usd, dollars),
    usdPerSuccess === undefined ? '–' : dollars(usdPerSuccess),
    floor ? dollars(floor.usd) : '–',
    ratioToFloor?.usd ? times(ratioToFloor.usd) : '–',
  ]);
  const sentences = live.flatMap(({ cell, ratioToFloor: ratio }): Inline[] => {
    if (!ratio) return [];
    const text = ` each success took ${times(ratio.turns)} the replay's turns and ${times(ratio.tokens)} its billed tokens.`;
    return [[{ strong: `${nameOf(cell)}:` }, text]];
  });
  const who = new Set(live.map(({ cell: { agent } }) => `${agent?.bill.model} at ${agent?.run.live?.endpoint}`));
  return [
    { table: { head: HEAD, rows, textColumns: 1 } },
    {
      paragraph:
        `The answers came from ${listed([...who])}. Intervals are 95%. Turns and cost are means over the trials that ` +
        'passed; the cost for each success, and so the ratio, includes the failures.',
    },
    ...list(sentences),
  ];
}
