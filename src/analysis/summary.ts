/** `summary.json`. Every field here is public, and stays. */

import type { SnapshotSizes } from '../recording/agent-run.js';
import type { Part } from '../recording/call.js';
import { type Policy, REFERENCE_TOKENIZER, type Status } from '../recording/format.js';
import { sumParts } from '../recording/meter.js';
import type { Setup } from '../spec/catalog/forecast.js';
import type { Cell } from './cell.js';
import type { Choice } from './choose/choose.js';
import type { PerSession } from './choose/per-session.js';
import type { Releases } from './choose/releases.js';
import type { Through } from './choose/through.js';
import type { Speed } from './choose/speed.js';
import type { Timing } from './count/latency.js';
import { type Tokens, upfrontByTool } from './count/trial.js';
import type { MeasuredRun } from './measure.js';
import type { LivePair } from './price/agents/paired.js';
import type { Sessions } from './price/agents/sessions.js';
import { type AgentSummary, agentSummary } from './price/agents/summary.js';
import type { LiveCell } from './price/agents/trials.js';
import type { Bill, Estimate } from './price/bill.js';
import { ineffectiveSettings } from './warnings.js';

/** `median` is null when time was not measured. `interval` comes with 6 rounds or more. */
export type TimeSummary = Partial<Omit<Timing, 'median'>> & { median: number | null };

/** With no listed price, every amount of dollars is NaN, which summary.json has as null. */
export type BillSummary = Omit<Bill, 'name' | 'unavailable' | 'context' | 'isPastWindow' | 'warnings'> &
  Partial<Pick<Estimate, 'forecast' | 'contextTokens'>> & {
    /** What the forecast starts from. */
    setup?: Pick<Setup, 'firstRequest' | 'warmTokens' | 'cache' | 'origin'>;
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
  /** The time of a call that changes nothing. A tool has it in one result only. */
  warmCallMs?: Timing;
  /** The task in the fluent style, if it passed there. `turns` counts the turns that make calls. */
  fluent?: { calls: number; turns: number; tokens: Tokens };
  workarounds: string[];
  bills: BillSummary[];
  warnings: string[];
  /** The code of each warning, in the same order. */
  warningCodes: string[];
  /** For a real agent, whose first bill is the provider's own. */
  agent?: AgentSummary;
}

/** Which tool to use on one host and model. */
export interface ChoiceSummary extends Pick<Choice, 'verdict' | 'reason' | 'candidates' | 'flags' | 'leftOut'> {
  host: string;
  model: string;
  /** With `use`, and with `same` where something other than the cost tells the tools apart. */
  tool: string | null;
  speed: { verdict: Speed['verdict']; tool: string | null };
}

export interface Summary {
  generator: 'toolmeter';
  format: 1;
  startedAt: string;
  partial: boolean;
  observe: Policy;
  tokenizer: string;
  notes: string[];
  /** It is empty unless the run compares several tools. */
  choices: ChoiceSummary[];
  /** With `--through`. */
  through?: Through[];
  /** When the drivers are versions of one tool. */
  releases?: Releases;
  /** With `session` in toolmeter.yaml. */
  perSession?: PerSession[];
  results: Result[];
  /** The imported runs, taken together. */
  sessions?: Sessions;
  /** For a live run of several tools. */
  livePairs?: LivePair[];
}

const NOT_TIMED: TimeSummary = { median: null };

function billSummary(bill: Bill | Estimate): BillSummary {
  const { model, host, turns, peakContext, input, cacheWrite, cacheRead, output, usd, usdRange, guess, reseller } =
    bill;
  const own = { model, host, turns, peakContext, input, cacheWrite, cacheRead, output, usd, usdRange, guess, reseller };
  if (!('forecast' in bill)) return own;
  const { firstRequest, warmTokens, cache, origin } = bill.setup;
  return {
    ...own,
    forecast: bill.forecast,
    contextTokens: bill.contextTokens,
    setup: { firstRequest, warmTokens, cache, origin },
  };
}

function choiceSummary({ terms, verdict, tool, reason, candidates, flags, leftOut, speed }: Choice): ChoiceSummary {
  return {
    host: terms.host.id,
    model: terms.model.id,
    verdict,
    tool: tool ?? null,
    reason,
    candidates,
    flags,
    leftOut,
    speed: { verdict: speed.verdict, tool: speed.tool ?? null },
  };
}

function resultOf(cell: Cell, live: LiveCell[], observe: Policy): Result {
  const fluent = observe === 'fluent' ? cell : cell.fluent;
  const { scenario, driver, trial, warnings } = cell;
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
    outputSchemas: cell.outputSchemas,
    snapshots: cell.snapshots,
    latencyMs: cell.time?.latency ?? NOT_TIMED,
    startupMs: cell.time?.startup ?? NOT_TIMED,
    warmCallMs: cell.warm,
    fluent:
      cell.ranked && fluent?.ranked
        ? { calls: fluent.trial.calls.length, turns: fluent.turns, tokens: fluent.tokens }
        : undefined,
    workarounds: trial.workarounds ?? [],
    bills: cell.bills.map(billSummary),
    warnings: warnings.map(({ message }) => message),
    warningCodes: warnings.map(({ code }) => code),
    agent: agentSummary(cell, live.find((each) => each.cell === cell)?.trials),
  };
}

export function summaryOf(
  { header, partial, cells }: MeasuredRun,
  {
    choices,
    through,
    releases,
    perSession,
    live,
    livePairs,
    sessions,
  }: {
    choices: Choice[];
    through: Through[];
    releases?: Releases;
    perSession?: PerSession[];
    live: LiveCell[];
    livePairs: LivePair[];
    sessions?: Sessions;
  },
): Summary {
  return {
    generator: 'toolmeter',
    format: 1,
    startedAt: header.startedAt,
    partial,
    observe: header.observe,
    tokenizer: REFERENCE_TOKENIZER,
    notes: ineffectiveSettings(cells),
    choices: choices.map(choiceSummary),
    through: through.length > 0 ? through : undefined,
    releases,
    perSession,
    results: cells.map((cell) => resultOf(cell, live, header.observe)),
    sessions,
    livePairs: livePairs.length > 0 ? livePairs : undefined,
  };
}
