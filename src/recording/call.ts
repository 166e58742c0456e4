/** What passes between an agent and a tool. Every meter and bill is computed from these alone. */

import * as z from 'zod';
import { contentSchema, toolDefinitionSchema } from '../wire/message.js';

export const PARTS = ['snapshot', 'console', 'code', 'header', 'tabs', 'image', 'other'] as const;
export type Part = (typeof PARTS)[number];

/** The columns of a report among which a call's tokens are divided. */
export const CALL_COLUMNS = ['requests', 'replies', 'files', 'images'] as const;
export type CallColumns = Record<(typeof CALL_COLUMNS)[number], number>;

export const upfrontSchema = z.object({
  /** An MCP server's tools; absent for a CLI. */
  tools: z.array(toolDefinitionSchema).optional(),
  /** An MCP server's instructions, or a CLI's whole skill file. */
  instructions: z.string(),
  /** Reference tokens that masking secrets took out of the text above. */
  masked: z.number().optional(),
});
export type Upfront = z.infer<typeof upfrontSchema>;

const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('tool'), name: z.string(), args: z.record(z.string(), z.unknown()) }),
  /** A command line as an agent would type it. */
  z.object({ type: z.literal('shell'), command: z.string() }),
  /** The host's own tool for reading a file that a reply linked to. */
  z.object({ type: z.literal('read'), path: z.string() }),
]);
export type Request = z.infer<typeof requestSchema>;

export const callSchema = z.object({
  /** The index of the scenario step that caused the call. */
  step: z.number(),
  verb: z.string(),
  request: requestSchema,
  reply: z.array(contentSchema),
  /** The reply's `structuredContent`, as compact JSON. */
  structured: z.string().optional(),
  isError: z.boolean().optional(),
  ms: z.number(),
  /** The call started the browser, so its time is start-up and not latency. */
  startup: z.boolean().optional(),
  /** A wait before the call, for content that arrives late. */
  pauseMs: z.number().optional(),
  /** What masking secrets took out: reference tokens, and the size of the snapshot's tree. */
  masked: z
    .object({
      request: z.number(),
      reply: z.partialRecord(z.enum(PARTS), z.number()),
      structured: z.number(),
      snapshot: z.object({ bytes: z.number(), tokens: z.number() }).optional(),
    })
    .optional(),
  /** Present when this stands for many calls whose text is not kept. It holds their reference tokens. */
  summed: z.object({ request: z.number(), reply: z.partialRecord(z.enum(PARTS), z.number()) }).optional(),
});
export type Call = z.infer<typeof callSchema>;

/** Everything that passed between one agent and one tool. */
export interface Conversation {
  /** What the person asked for. */
  task: string;
  /** The driver's name, which hosts put in front of tool names. */
  server: string;
  upfront: Upfront;
  calls: Call[];
}

/** The request as the model would write it. */
export function requestText(request: Request): string {
  if (request.type === 'tool') return `${request.name} ${JSON.stringify(request.args)}`;
  return request.type === 'shell' ? request.command : `read ${request.path}`;
}
