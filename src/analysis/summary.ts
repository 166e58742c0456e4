/** `summary.json`. Every field here is public, and stays. */

import { sum } from '../base/lists.js';
import type { SnapshotSizes } from '../recording/agent-run.js';
import type { Part } from '../recording/call.js';
import { type Policy, REFERENCE_TOKENIZER, type Status } from '../recording/format.js';
import { sumParts } from '../recording/meter.js';
import { type Sessions, sessionsOf } from './agents/sessions.js';
import { type AgentSummary, agentSummary } from './agents/summary.js';
import { type Bill, usdRange } from './billing/bill.js';
import { type Cell, isBill } from './cell.js';
import { type Timing, timingOf } from './count/latency.js';
import type { MeasuredRun } from './measure.js';
import { outputSchemaTokens, type Tokens, upfrontByTool } from './count/trial.js';
import { ineffectiveSettings, warningsOf } from './warnings.js';

/** `median` is null when time was not measured. `interval` comes with 6 rounds or more. */
export type TimeSummary = Partial<Omit<Timing, 'median'>> & { median: number | null };

/** With no listed price, every amount of dollars is NaN, which summary.json has as null. */
export type BillSummary = Pick<
  Bill,
  | 'model'
  | 'host'
  | 'turns'
  | 'peakContext'
  | 'input'
  | 'cacheWrite'
  | 'cacheRead'
  | 'output'
  | 'usd'
  | 'forecast'
  | 'guess'
> & {
  /** In code mode, the least and the most over the ways to look tools up. */
  usdRange?: [number, number];
};

export interface Result {
  scenario: string;
  driver: string;
  version: string;
  label: string;
  status: Status;
  reason?: string;
  calls: number;
  rounds: number;
  unstable: boolean;
  /** For a cell that failed, what it had spent by then. */
  tokens: Tokens;
  /** Adds up to replies, files and images. */
  parts: Record<Part, number>;
  /** Adds up to the up-front tokens. */
  upfrontByTool: Record<string, number>;
  /** Output schemas, which only some hosts show. They are in no other count. */
  outputSchemas: { tokens: number; byTool: Record<string, number> };
  snapshots: SnapshotSizes;
  latencyMs: TimeSummary;
  startupMs: TimeSummary;
  workarounds: string[];
  bills: BillSummary[];
  warnings: string[];
  /** The code of each warning, in the same order. */
  warningCodes: string[];
  /** For a real agent, whose first bill is the provider's own. */
  agent?: AgentSummary;
}

export interface Summary {
  generator: 'toolmeter';
  format: 1;
  startedAt: string;
  partial: boolean;
  observe: Policy;
  tokenizer: string;
  notes: string[];
  results: Result[];
  /** The imported runs, taken together. */
  sessions?: Sessions;
}

function timeOf(samples: number[]): TimeSummary {
  return samples.length > 0 ? timingOf(samples) : { median: null };
}

function billSummary(bill: Bill): BillSummary {
  const { model, host, turns, peakContext, input, cacheWrite, cacheRead, output, usd, forecast, guess } = bill;
  return {
    model,
    host,
    turns,
    peakContext,
    input,
    cacheWrite,
    cacheRead,
    output,
    usd,
    usdRange: usdRange(bill),
    forecast,
    guess,
  };
}

function resultOf(cell: Cell, run: MeasuredRun): Result {
  const { scenario, driver, trial, snapshots } = cell;
  const [folded, warnings, schemas] = [trial.agent?.folded, warningsOf(cell), outputSchemaTokens(trial.upfront)];
  // Of the snapshots that a long transcript keeps only as a sum, the cell lists the largest.
  const unlisted = (key: keyof SnapshotSizes): number =>
    folded ? folded.snapshots[key] - folded.largestSnapshot[key] : 0;
  const total = (key: keyof SnapshotSizes): number => sum(snapshots.map((each) => each[key])) + unlisted(key);
  return {
    scenario: scenario.name,
    driver: driver.name,
    version: cell.version,
    label: driver.label,
    status: cell.status,
    reason: trial.reason,
    calls: cell.agent?.calls ?? trial.calls.length,
    rounds: cell.rounds.length,
    unstable: cell.instability !== undefined,
    tokens: cell.tokens,
    parts: sumParts(cell.costs.map(({ parts }) => parts)),
    upfrontByTool: cell.tokens.upfront > 0 ? upfrontByTool(trial.upfront) : {},
    outputSchemas: { tokens: sum([...schemas.values()]), byTool: Object.fromEntries(schemas) },
    snapshots: { count: total('count'), bytes: total('bytes'), nodes: total('nodes'), tokens: total('tokens') },
    latencyMs: timeOf(cell.latencies),
    startupMs: timeOf(cell.startups),
    workarounds: trial.workarounds ?? [],
    bills: cell.bills.filter(isBill).map(billSummary),
    warnings: warnings.map(({ message }) => message),
    warningCodes: warnings.map(({ code }) => code),
    agent: agentSummary(cell, run),
  };
}

export function summaryOf(run: MeasuredRun): Summary {
  const { header, partial, cells } = run;
  return {
    generator: 'toolmeter',
    format: 1,
    startedAt: header.startedAt,
    partial,
    observe: header.observe,
    tokenizer: REFERENCE_TOKENIZER,
    notes: ineffectiveSettings(cells),
    results: cells.map((cell) => resultOf(cell, run)),
    sessions: sessionsOf(cells),
  };
}
