/** The part of a report that is about real agents, imported or live. */
import type { AgentCell, Analysis } from '../../analysis/analyse.js';
import { type Block, section } from '../document.js';
import { type Series, lineChart, type Panel } from '../render/line-chart.js';
import { billTable, firstRequestTable, nameOf, runBlocks, runSentences, sourceTable } from './agent-run.js';
import { eachTrial, trialBlocks } from './agent-trials.js';
import { costliestReplies, sessionBlocks } from './sessions.js';

const MOST_PANELS = 6;
const MOST_POINTS = 400;
const MOST_OPEN_RUNS = 4;
const MOST_DETAILED = 20;
const MOST_TOTALS = 50;
const DIGEST_TOOLS = 8;
const DIGEST_RUNS = 10;

const LEGEND =
  "Tokens in these tables are the model's own. What enters the context is paid for when it is new, and again on every " +
  "later turn, so an early reply costs more than a late one. A tool's share is our estimate; the total is the provider's.";

function panelOf(cell: AgentCell): Panel {
  const { turns } = cell.agent.spending;
  let expected = 0;
  const estimated = turns.map(
    ({ context, estimate }) => (expected = estimate === undefined ? context : expected + estimate),
  );
  const stride = Math.ceil(turns.length / MOST_POINTS);
  const line = (name: string, sizes: number[]): Series => ({
    name,
    points: sizes.flatMap((size, index): Series['points'] => (index % stride === 0 ? [[index + 1, size]] : [])),
  });
  const lines = [line("the provider's count", cell.agent.bill.context), line('our estimate', estimated)];
  return { title: nameOf(cell), xLabel: 'turn', lines };
}

function heading(cell: AgentCell): string {
  const { rounds, trial } = cell;
  return rounds.length > 1 ? `${nameOf(cell)}: trial ${trial.round + 1} of ${rounds.length}` : nameOf(cell);
}

function hasUsage({ agent }: AgentCell): boolean {
  return agent.bill.turns > 0 || !!agent.run.unlisted;
}

function costliestFirst(cells: AgentCell[]): AgentCell[] {
  return cells.toSorted((a, b) => (b.agent.bill.usd || 0) - (a.agent.bill.usd || 0));
}

export function agentBlocks(analysis: Analysis): Block[] {
  const cells = analysis.agents;
  const all = cells.filter(hasUsage);
  const isLive = analysis.live.length > 0;
  const listed = isLive ? all : costliestFirst(all);
  const billed = isLive ? all : listed.slice(0, MOST_DETAILED);
  const panels = billed
    .filter(({ agent }) => agent.bill.context.length > 0)
    .slice(0, MOST_PANELS)
    .map(panelOf);
  const bills: Block[] = [
    billTable(listed),
    ...lineChart('agents.svg', 'Tokens in context, turn by turn', panels),
    { paragraph: LEGEND },
    ...(billed.length < all.length
      ? [{ paragraph: `These are the ${MOST_DETAILED} most expensive sessions. summary.json has the same for all.` }]
      : []),
    ...billed.flatMap((cell): Block[] =>
      billed.length > MOST_OPEN_RUNS
        ? [{ folded: heading(cell), blocks: runBlocks(cell) }]
        : [{ heading: heading(cell), level: 3 }, ...runBlocks(cell)],
    ),
  ];
  return [
    ...section('Live trials', [...trialBlocks(analysis), ...eachTrial(cells)]),
    ...section('All sessions', [...sessionBlocks(analysis, MOST_TOTALS), ...costliestReplies(analysis)]),
    ...section('Where the tokens and dollars went', billed.length > 0 ? bills : []),
  ];
}

export function agentDigest(analysis: Analysis): Block[] {
  const cells = analysis.agents;
  const imported = cells.filter((cell) => !cell.agent.run.live && hasUsage(cell));
  const costliest = costliestFirst(imported).slice(0, DIGEST_RUNS);
  const [only] = imported.length === 1 ? imported : [];
  return [
    ...trialBlocks(analysis),
    ...sessionBlocks(analysis, DIGEST_TOOLS),
    ...(imported.length > DIGEST_RUNS ? [{ paragraph: `The ${DIGEST_RUNS} most expensive sessions:` }] : []),
    ...(imported.length > 0 ? [billTable(imported.length > DIGEST_RUNS ? costliest : imported)] : []),
    ...(only
      ? [
          sourceTable(only.agent, DIGEST_TOOLS),
          ...firstRequestTable(only.agent),
          { paragraph: runSentences(only.agent) },
        ]
      : []),
  ];
}
