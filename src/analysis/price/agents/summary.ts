/** The `agent` field of a result in `summary.json`. Every field here is public, and stays. */

import type { Cell } from '../../cell.js';
import type { AgentRound } from './round.js';
import type { CostShare, Spending } from './spending.js';
import type { TrialsSummary } from './trials.js';

export interface AgentSummary extends Pick<Spending, 'tools' | 'parts' | 'others' | 'firstRequest'> {
  /** The most expensive replies. */
  dearest: (CostShare & { turn: number; subagent?: number; tool: string })[];
  /** For each turn of the main conversation: the provider's count of its input. */
  context: number[];
  /** Our estimate of each turn's growth over the one before; null on the first turn and after a cut. */
  estimatedGrowth: (number | null)[];
  subagents: AgentRound['subagents'];
  /** What the host itself said that the run cost. */
  reportedUsd?: number;
  /** The first bill leaves out something that was paid for. A warning says what. */
  atLeast?: true;
  live?: TrialsSummary;
}

export function agentSummary(cell: Cell, live: TrialsSummary | undefined): AgentSummary | undefined {
  if (!cell.agent) return undefined;
  const { run, spending, subagents, bill } = cell.agent;
  const { tools, parts, others, firstRequest, costliest, turns } = spending;
  return {
    tools,
    parts,
    others,
    firstRequest,
    dearest: costliest.map(({ call, ...reply }) => ({ tool: run.tools[call] ?? '', ...reply })),
    context: bill.context,
    estimatedGrowth: turns.map(({ estimate }) => estimate ?? null),
    subagents,
    reportedUsd: run.reportedUsd,
    atLeast: cell.agent.isLow || undefined,
    live,
  };
}
