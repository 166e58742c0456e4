/** What a real model did, in a trial that was imported or run live. */

import * as z from 'zod';
import { API_NAMES } from '../wire/api.js';
import { messageSchema, toolDefinitionSchema } from '../wire/message.js';
import { usageSchema } from '../wire/usage.js';
import { callSchema } from './call.js';
import { priceSchema, serviceSchema } from './price.js';
import { warningSchema } from './warning.js';

const index = z.int().nonnegative();
const tokens = z.number().nonnegative();
const sizes = z.object({ count: tokens, bytes: tokens, nodes: tokens, tokens });
export type SnapshotSizes = z.infer<typeof sizes>;

/** The provider of a model that runs on the user's own machine, and so has no listed price. */
export const LOCAL = 'local';

/** Enough to price a turn without the catalog. */
const modelSchema = z.object({
  id: z.string(),
  provider: z.string(),
  pricedAs: z.string().optional(),
  price: priceSchema.optional(),
  /** It was reached through a regional endpoint. */
  regional: z.boolean().optional(),
});
export type RecordedModel = z.infer<typeof modelSchema>;

export function recordedModel({ id, provider, pricedAs, price, regional }: RecordedModel): RecordedModel {
  return { id, provider, pricedAs, price, regional };
}

/** The size of a turn's text, and of each call and its reply. `call` is an index into the trial's calls. */
const turnSizes = z.object({ text: tokens, calls: z.array(z.object({ call: index, request: tokens, reply: tokens })) });
export type TurnSizes = z.infer<typeof turnSizes>;

/** One of several calls that a script made, with the length of its own reply. */
const scriptCall = z.object({ call: index, characters: index });
export type ScriptCall = z.infer<typeof scriptCall>;

/** What the model's one call was, as indexes into the trial's calls. */
const link = z.union([index, z.array(scriptCall)]);
export type Link = z.infer<typeof link>;

/** One request to the provider. */
const turnSchema = z.object({
  /** An index into `models`. */
  model: index,
  /** The number of the subagent that took the turn, from 1. It is absent in the main conversation. */
  subagent: index.optional(),
  /** The provider's own figures. All are 0 when a transcript holds none. */
  usage: usageSchema,
  service: serviceSchema.optional(),
  /** An earlier run of the same import has this request too. */
  repeated: z.boolean().optional(),
  /** The history was compacted or cut before this turn. */
  cut: z.boolean().optional(),
  /** The messages before a conversation's first turn, or before its first turn after a compaction. */
  opening: z.array(messageSchema).optional(),
  /** The model's answer, and the messages that followed it before the next turn. */
  added: z.array(messageSchema).optional(),
  /** For each tool result in `added`, in order, the calls that it answers. */
  results: z.array(link).optional(),
  /** The provider's count of reasoning that it returns only encrypted. */
  reasoningTokens: tokens.optional(),
  /** The model thought, and the transcript has neither the text nor a count of it. */
  hiddenThinking: z.boolean().optional(),
  /** The index of a call that loaded tool definitions, which the transcript does not hold. */
  search: index.optional(),
  /** Reference tokens of the messages that a long transcript has no room to keep. */
  counted: z
    .object({ text: tokens, calls: z.array(z.object({ call: link, request: tokens, reply: tokens })) })
    .optional(),
  /** Format 1 kept no messages. It kept this estimate, in the model's tokens. */
  estimate: turnSizes.optional(),
});
export type Turn = z.infer<typeof turnSchema>;

/** What the user's own set-up put into the first request. */
const openingPartSchema = z.object({
  kind: z.enum(['server', 'skills', 'instructions', 'task']),
  /** The name of the server, or the path of the instruction file. */
  name: z.string().optional(),
  text: z.string().optional(),
  tools: z.array(toolDefinitionSchema).optional(),
  /** Reference tokens, in place of a text and tools that there was no room to keep. */
  counted: tokens.optional(),
});
export type OpeningPart = z.infer<typeof openingPartSchema>;

/** One call that reached the tool. A line of the agent's shell may hold several. */
const actionSchema = callSchema.pick({ verb: true, request: true, isError: true });
export type Action = z.infer<typeof actionSchema>;

export const agentRunSchema = z.object({
  /** As the catalog names it. */
  host: z.string(),
  /** The day whose prices apply, when it is not that of the recording. */
  startedAt: z.string().optional(),
  models: z.array(modelSchema).min(1),
  turns: z.array(turnSchema),
  /** For each of the trial's calls, the tool that its cost is assigned to. */
  tools: z.array(z.string()),
  /** The MCP server, program or skill behind each tool that is not the host's own. */
  owners: z.array(z.object({ tool: z.string(), owner: z.string() })).optional(),
  /** Usage that is in no turn: an advisor's requests, and what only the host's totals hold. */
  unlisted: z.array(turnSchema.pick({ model: true, usage: true, service: true, repeated: true })).optional(),
  /** Present when the transcript holds the first request. */
  firstRequest: z.array(openingPartSchema).optional(),
  /**
   * A long transcript's later calls are kept as one sum for each tool. `from` is the index of the first sum in the
   * trial's calls.
   */
  folded: z
    .object({
      from: index,
      /** Reference tokens, by the column that they belong in. */
      tokens: z.object({ requests: tokens, replies: tokens, files: tokens, images: tokens }),
      snapshots: sizes,
      largestSnapshot: sizes,
    })
    .optional(),
  /** The text that is not kept was measured in units of four bytes, and not in reference tokens. */
  byLength: z.boolean().optional(),
  /** What the host itself said that the run cost. */
  reportedUsd: z.number().optional(),
  /** The model and host that the recording's header names, when nobody asked for this run to be priced so. */
  unasked: z.object({ model: z.string(), host: z.string() }).optional(),
  /** Present for a live run. `endpoint` is the host and port that answered. */
  live: z
    .object({
      endpoint: z.string(),
      api: z.enum(API_NAMES).optional(),
      answer: z.string().optional(),
      /** The user's own host ran it, and `endpoint` is that host and its version. */
      inHost: z.boolean().optional(),
      actions: z.array(actionSchema).optional(),
    })
    .optional(),
  notes: z.array(warningSchema),
});
export type AgentRun = z.infer<typeof agentRunSchema>;
