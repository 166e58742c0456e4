/** Where one real agent's tokens and dollars went. */

import type { AgentCell } from '../../analysis/analyse.js';
import type { Cell } from '../../analysis/cell.js';
import type { AgentRound } from '../../analysis/price/agents/round.js';
import type { CostShare, CostSource, Growth } from '../../analysis/price/agents/spending.js';
import { sum } from '../../base/lists.js';
import { counted, dollarRange, dollars, isPriced, percent, signed, whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, type Inline, table } from '../document.js';
import { USAGE_HEAD, usageCells } from './bills.js';

const MOST_TOOLS = 25;
/** summary.json has every turn. */
const MOST_TURNS = 100;

const SOURCE_NAMES: Record<CostSource, string> = {
  opening: 'The first request: system prompt, tool definitions and task',
  carried: 'History kept after a compaction or a cut',
  messages: 'Messages and reasoning in the history',
  unexplained: 'Unexplained',
  output: 'Output',
  unlisted: "What only the host's totals show, such as an advisor's requests",
};
const OPENING_NAMES = {
  host: "The host's own prompt and tools",
  server: 'Server',
  skills: 'The list of skills',
  instructions: 'Instructions in',
  task: 'The task',
};

export function nameOf({ scenario, driver }: Cell): string {
  return `${scenario.name}, ${driver.label}`;
}

export function figures({ tokens, usd }: CostShare, total: number): string[] {
  const minus = (value: number): string => (value < 0 ? '−' : '');
  return [
    minus(tokens) + whole(Math.abs(tokens)),
    minus(usd) + dollars(Math.abs(usd)),
    total > 0 ? minus(usd) + percent(usd / total) : '',
  ];
}

/** The provider's figures, and under them any estimate of the same calls on another model or host. */
export function billTable(cells: AgentCell[]): Block {
  const rows = cells.flatMap((cell) =>
    cell.bills.map((bill) => [
      ...(bill === cell.agent.bill ? [nameOf(cell), bill.model] : ['the same calls, estimated', bill.name]),
      (bill === cell.agent.bill && cell.agent.isLow && isPriced(bill.usd) ? 'at least ' : '') +
        dollarRange(bill.usdRange ?? [bill.usd]),
      ...usageCells(bill),
    ]),
  );
  return { table: { head: ['Run', 'Model', 'Cost', ...USAGE_HEAD], rows, textColumns: 2, isSummary: true } };
}

export function sourceTable(agent: AgentRound, mostTools = MOST_TOOLS): Block {
  const { spending, bill } = agent;
  const { tools, others } = spending;
  if (agent.hasOnlyTotals) {
    const rows = tools
      .slice(0, mostTools)
      .map(({ tool, calls, tokens }) => [{ code: excerpt(tool, 60) }, whole(calls), whole(tokens)]);
    return { table: { head: ['Source', 'Calls', 'Tokens'], rows, textColumns: 1 } };
  }
  const rest = tools.slice(mostTools);
  const total = (key: 'calls' | 'tokens' | 'usd'): number => sum(rest.map((tool) => tool[key]));
  const sources = Object.entries(others).map(([source, share]) => ({
    ...share,
    name: SOURCE_NAMES[source as CostSource],
  }));
  const entries: (CostShare & { name: Inline; calls?: number })[] = [
    ...tools.slice(0, mostTools).map((tool) => ({ ...tool, name: { code: excerpt(tool.tool, 60) } })),
    ...sources.filter(({ tokens, usd }) => tokens !== 0 || usd > 0),
  ];
  const name = counted(rest.length, 'other tool');
  if (rest.length > 0) entries.push({ name, calls: total('calls'), tokens: total('tokens'), usd: total('usd') });
  const rows = entries
    .sort((a, b) => b.usd - a.usd || b.tokens - a.tokens)
    .map((entry) => [entry.name, entry.calls ? whole(entry.calls) : '', ...figures(entry, bill.usd)]);
  return { table: { head: ['Source', 'Calls', 'Tokens', 'Cost', 'Share'], rows, textColumns: 1 } };
}

export function firstRequestTable({ spending, bill }: AgentRound): Block[] {
  const rows = (spending.firstRequest ?? []).map((part) => [
    part.name ? [`${OPENING_NAMES[part.kind]} `, { code: excerpt(part.name, 90) }] : OPENING_NAMES[part.kind],
    ...figures(part, bill.usd),
  ]);
  return table(['Part of the first request', 'Tokens', 'Cost', 'Share'], rows, 1);
}

function partTable({ spending, bill }: AgentRound): Block {
  const rows = Object.entries(spending.parts)
    .filter(([, { tokens }]) => tokens > 0)
    .sort(([, a], [, b]) => b.usd - a.usd || b.tokens - a.tokens)
    .map(([part, share]) => [part, ...figures(share, bill.usd)]);
  return { table: { head: ['Part of the calls', 'Tokens', 'Cost', 'Share'], rows, textColumns: 1 } };
}

export function callText({ agent: { run }, requests }: AgentCell, call: number): Inline {
  return { code: excerpt((call < (run.folded?.from ?? Infinity) ? requests[call] : run.tools[call]) ?? '', 90) };
}

function costliestTable(cell: AgentCell): Block {
  const { spending, bill } = cell.agent;
  const rows = spending.costliest.map(({ turn, subagent, call, ...share }) => {
    const when = subagent ? `${turn} of subagent ${subagent}` : whole(turn);
    return [callText(cell, call), when, ...figures(share, bill.usd)];
  });
  return { table: { head: ['Most expensive replies', 'Turn', 'Tokens', 'Cost', 'Share'], rows, textColumns: 1 } };
}

function turnTable(turns: Growth[]): Block {
  const rows = turns
    .slice(0, MOST_TURNS)
    .map(({ context, growth, estimate = 0 }, index) => [
      whole(index + 1),
      whole(context),
      ...(growth === undefined
        ? [index === 0 ? '' : 'cut', '', '']
        : [signed(growth), signed(estimate), signed(growth - estimate)]),
    ]);
  return { table: { head: ['Turn', 'Context', 'Growth', 'Our estimate', 'Unexplained'], rows, textColumns: 0 } };
}

export function runSentences({ spending: { turns }, run, subagents, calls }: AgentRound): string {
  const growth = sum(turns.map((turn) => turn.growth ?? 0));
  const estimate = sum(turns.map((turn) => turn.estimate ?? 0));
  const gap = growth - estimate;
  const verdict = gap < 0 ? `${whole(-gap)} too many` : `and ${whole(gap)} are unexplained`;
  const grown = `The context grew by ${whole(growth)} tokens`;
  const sentences = [
    `It made ${counted(calls, 'call')}.`,
    growth > 0 && `${grown}: we estimate ${whole(estimate)} from the text, ${verdict} (${percent(gap / growth)}).`,
    subagents.count > 0 &&
      isPriced(subagents.usd) &&
      `${counted(subagents.count, 'subagent')} cost ${dollars(subagents.usd)}.`,
    run.reportedUsd !== undefined &&
      `The host put the cost at ${dollars(run.reportedUsd)}, by its own prices and with any side calls.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function runBlocks(cell: AgentCell): Block[] {
  const { agent, scenario } = cell;
  const { turns } = agent.spending;
  const which =
    turns.length > MOST_TURNS ? ` (the first ${MOST_TURNS} of ${whole(turns.length)}; summary.json has all)` : '';
  const answer = agent.run.live?.answer;
  return [
    ...(scenario.task ? [{ paragraph: [{ strong: 'Task:' }, ` ${scenario.task}`] }] : []),
    ...(answer ? [{ paragraph: [{ strong: 'Answer:' }, ` ${excerpt(answer, 500)}`] }] : []),
    { paragraph: runSentences(agent) },
    sourceTable(agent),
    ...(agent.hasOnlyTotals
      ? []
      : [
          ...firstRequestTable(agent),
          ...(agent.calls > 0 ? [partTable(agent), costliestTable(cell)] : []),
          { folded: `The context, turn by turn${which}`, blocks: [turnTable(turns)] },
        ]),
  ];
}
