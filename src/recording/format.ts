/**
 * recording: the evidence of a run, which is all that passes from capture to analysis. It holds what was sent, received
 * and observed, and no estimate, so that a better estimator improves every stored run.
 *
 * A recording is one JSON Lines file: a header, then each trial as it finishes, then an end. A long payload is
 * written once, on a line of its own, and trials refer to it by its hash. A session through the proxy is one trial,
 * which grows by a line for each `call`, and for each `update` of its other fields.
 */

import * as z from 'zod';
import type { Message, MessageBlock } from '../wire/message.js';
import { agentRunSchema, type Turn } from './agent-run.js';
import { callSchema, upfrontSchema } from './call.js';
import { crowdSchema } from './crowd.js';
import { pageSketchSchema } from './page-sketch.js';
import { replySyntaxSchema } from './reply/syntax.js';
import { warningSchema } from './warning.js';

export const RECORDING_FORMAT = 3;
export const RECORDING_FILE = 'recording.jsonl';
/** A run writes here until it ends, so that the earlier recording stays whole. The number is the run's pid. */
const UNFINISHED_FILE = /^recording\.(\d+)-\w+\.unfinished\.jsonl$/;
export const REFERENCE_TOKENIZER = 'o200k_base';

/** The pid of the run that writes a file of this name, if it is an unfinished recording. */
export function writerPid(name: string): number | undefined {
  const digits = UNFINISHED_FILE.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export const POLICIES = ['needed', 'always', 'lean'] as const;
export type Policy = (typeof POLICIES)[number];

export const STATUSES = ['passed', 'failed', 'unsupported', 'not-measured'] as const;
export type Status = (typeof STATUSES)[number];

export const runsPerDaySchema = z.union([
  z.number().positive().max(1e9),
  z.record(z.string(), z.number().min(0).max(1e9)),
]);

const scenarioInfo = z.object({
  name: z.string(),
  task: z.string(),
  tags: z.array(z.string()),
  size: z.number().optional(),
  /** The application that it runs on, by the name that a person knows. */
  application: z.string().optional(),
  steps: z.array(z.string()),
  checks: z.array(z.string()),
  /** The indexes of the steps whose replies something checks. */
  checked: z.array(z.number()).optional(),
  /** The indexes of the steps whose picture the model must see, and not only save. */
  viewed: z.array(z.number()).optional(),
  volatile: z.array(z.string()).optional(),
});
export type ScenarioInfo = z.infer<typeof scenarioInfo>;

const driverInfo = z.object({
  name: z.string(),
  label: z.string(),
  version: z.string().optional(),
  /** For a user's own driver: its file, relative to the project. It tells apart two drivers of one name. */
  file: z.string().optional(),
  transport: z.enum(['mcp', 'cli']),
  /** A floor for latency, with no tokens and no rank. */
  reference: z.boolean().optional(),
  /** A policy of its own, when tuning tries one. */
  observe: z.enum(POLICIES).optional(),
  /** For a driver that tuning made: the label and the specifier of its base, and the names and fields of what it tries. */
  tuning: z
    .object({
      of: z.string(),
      specifier: z.string(),
      names: z.array(z.string()),
      settings: z.record(z.string(), z.unknown()),
    })
    .optional(),
  tree: z.array(z.string()),
  syntax: replySyntaxSchema,
});
export type DriverInfo = z.infer<typeof driverInfo>;

export const headerSchema = z.object({
  kind: z.enum(['replay', 'import', 'live', 'contend', 'record']),
  toolmeter: z.string(),
  startedAt: z.iso.datetime(),
  machine: z.object({
    node: z.string(),
    system: z.string(),
    cpu: z.string(),
    browser: z.string().optional(),
    /** Tools inherited NODE_EXTRA_CA_CERTS, with which Node 20 parses all its certificates at every start. */
    extraCertificates: z.boolean().optional(),
  }),
  observe: z.enum(POLICIES),
  rounds: z.number(),
  /** False when cells ran side by side, so that their times mean nothing. */
  timed: z.boolean(),
  /** `of` lists the scenarios of all shards together. */
  shard: z.object({ index: z.number(), count: z.number(), of: z.array(z.string()) }).optional(),
  /** How the run was first priced. `overrides` are those of toolmeter.yaml. */
  pricing: z.object({
    models: z.array(z.string()),
    hosts: z.array(z.string()),
    overrides: z.unknown().optional(),
    runsPerDay: runsPerDaySchema.optional(),
  }),
  scenarios: z.array(scenarioInfo),
  drivers: z.array(driverInfo),
});
export type Header = z.infer<typeof headerSchema>;
export type RunOrigin = Pick<Header, 'toolmeter' | 'startedAt' | 'machine'>;

export const trialSchema = z.object({
  scenario: z.string(),
  label: z.string(),
  round: z.number(),
  status: z.enum(STATUSES),
  reason: z.string().optional(),
  /** The trial was not measured because its tool could not be installed. */
  notInstalled: z.boolean().optional(),
  /** The version that a server gave for itself. */
  version: z.string().optional(),
  /** The flags that the scenario's verbs needed. */
  flags: z.array(z.string()).optional(),
  /** Verbs that the tool has no call of its own for. */
  workarounds: z.array(z.string()).optional(),
  /** The release that recorded it kept only the text of replies, and a server's first list of tools. */
  textOnly: z.boolean().optional(),
  /** Folders of the machine that the trial's text names. The gate gives each a fixed cost. */
  folders: z.array(z.string()).optional(),
  notes: z.array(warningSchema).optional(),
  pages: z.array(pageSketchSchema).optional(),
  upfront: upfrontSchema,
  /** The time to start the server and list its tools, in milliseconds. */
  connectMs: z.number(),
  calls: z.array(callSchema),
  agent: agentRunSchema.optional(),
  crowd: crowdSchema.optional(),
});
export type Trial = z.infer<typeof trialSchema>;

export function emptyTrial(scenario: string, label: string, status: Status, reason?: string): Trial {
  return { scenario, label, status, reason, upfront: { instructions: '' }, connectMs: 0, calls: [], round: 0 };
}

/** A copy of a trial with `change` applied to each value that may be stored as a payload. */
export function mapPayloads(trial: Trial, change: <T extends object>(payload: T) => T): Trial {
  const inBlock = (block: MessageBlock): MessageBlock =>
    block.type === 'result' ? { ...block, content: block.content.map(change) } : change(block);
  const inMessages = (messages: Message[] | undefined): Message[] | undefined =>
    messages?.map(({ role, name, blocks }) => ({ role, name, blocks: blocks.map(inBlock) }));
  const inTurn = (turn: Turn): Turn =>
    turn.opening || turn.added ? { ...turn, opening: inMessages(turn.opening), added: inMessages(turn.added) } : turn;
  const calls = trial.calls.map((call) => ({ ...call, reply: call.reply.map(change) }));
  const agent = trial.agent && { ...trial.agent, turns: trial.agent.turns.map(inTurn) };
  return { ...trial, upfront: change(trial.upfront), calls, agent };
}

export interface Recording {
  header: Header;
  trials: Trial[];
  /** The run was cut off before all its trials were done. */
  partial: boolean;
}
