/** What passes between an agent and a tool. Every meter and bill is computed from these alone. */

import * as z from 'zod';
import { exactJson } from '../base/exact-json.js';
import { contentSchema, textOf, toolDefinitionSchema } from '../wire/message.js';

/** The parts into which a driver's rules split a reply's content. */
export const CONTENT_PARTS = ['snapshot', 'console', 'code', 'header', 'tabs', 'image', 'other'] as const;
/** A reply counts in its larger form, so `structured` is what `structuredContent` has beyond the size of the text. */
export const PARTS = [...CONTENT_PARTS, 'structured'] as const;
export type Part = (typeof PARTS)[number];

export const PART_NAMES: Record<Part, string> = {
  snapshot: 'snapshot',
  console: 'console',
  code: 'echoed code',
  header: 'header',
  tabs: 'tabs',
  image: 'image',
  other: 'text',
  structured: 'structuredContent',
};

/** The columns of a report among which a call's tokens are divided. */
export const CALL_COLUMNS = ['requests', 'replies', 'files', 'images'] as const;
export type CallColumns = Record<(typeof CALL_COLUMNS)[number], number>;

export const COLUMNS = ['upfront', ...CALL_COLUMNS] as const;

/** Stands for a server's instructions, or a CLI's skill, in a list of tools. */
export const INSTRUCTIONS = '(instructions)';

/** What a server says of a tool besides the definition that every host shows. */
const toolDetailsSchema = z.object({
  name: z.string(),
  outputSchema: z.unknown().optional(),
  /** The numbers and switches in the tool's `_meta`, through which a server instructs a host. */
  meta: z.record(z.string(), z.union([z.number(), z.boolean()])).optional(),
  /** The tool was added after this many calls to the server. */
  afterCalls: z.number().optional(),
});
export type ToolDetails = z.infer<typeof toolDetailsSchema>;

export const upfrontSchema = z.object({
  /** Every tool that an MCP server offered to the model at any time. It is absent for a CLI. */
  tools: z.array(toolDefinitionSchema).optional(),
  details: z.array(toolDetailsSchema).optional(),
  /** The client's config says that these tools are never deferred. */
  alwaysLoad: z.boolean().optional(),
  /** An MCP server's instructions, or a CLI's whole skill file. */
  instructions: z.string(),
  /** Reference tokens that masking secrets took out of the text above. */
  masked: z.number().optional(),
  /** And characters. */
  maskedCharacters: z.number().optional(),
});
export type Upfront = z.infer<typeof upfrontSchema>;

export function detailsOf({ details }: Upfront, tool: string): ToolDetails | undefined {
  return details?.find(({ name }) => name === tool);
}

const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('tool'), name: z.string(), args: z.record(z.string(), z.unknown()) }),
  /** A command line as an agent would type it. */
  z.object({ type: z.literal('shell'), command: z.string() }),
  /** The host's own tool for reading a file that a reply linked to. */
  z.object({ type: z.literal('read'), path: z.string() }),
]);
export type Request = z.infer<typeof requestSchema>;
export type ToolRequest = Extract<Request, { type: 'tool' }>;

/** Hosts fetch resources and prompts through tools of their own, so each is recorded as a call to a tool of this name. */
export const FETCHES = { resource: 'resources/read', prompt: 'prompts/get' } as const;

export function isFetch(tool: string): boolean {
  return tool === FETCHES.resource || tool === FETCHES.prompt;
}

export const callSchema = z.object({
  /** The index of the scenario step that caused the call. */
  step: z.number(),
  verb: z.string(),
  request: requestSchema,
  reply: z.array(contentSchema),
  /** The reply's `structuredContent`, as compact JSON. */
  structured: z.string().optional(),
  /** Some of the reply's text came as base64. */
  decoded: z.boolean().optional(),
  isError: z.boolean().optional(),
  ms: z.number(),
  /** The call started the browser, so its time is start-up and not latency. */
  startup: z.boolean().optional(),
  /** The agent asked for it together with the call before it, whose reply it did not need. */
  sharesTurn: z.boolean().optional(),
  /** A wait before the call, for content that arrives late. */
  pauseMs: z.number().optional(),
  /** What masking secrets took out: reference tokens, and the size of the snapshot's tree. */
  masked: z
    .object({
      request: z.number(),
      reply: z.partialRecord(z.enum(PARTS), z.number()),
      structured: z.number(),
      snapshot: z.object({ bytes: z.number(), tokens: z.number() }).optional(),
      /** By part, and for the `request`. They tell a secret that is longer from one that only costs more by chance. */
      characters: z.record(z.string(), z.number()).optional(),
    })
    .optional(),
  /** Present when this stands for many calls whose text is not kept. It holds their reference tokens. */
  summed: z.object({ request: z.number(), reply: z.partialRecord(z.enum(PARTS), z.number()) }).optional(),
});
export type Call = z.infer<typeof callSchema>;

export interface ServerDefinitions {
  /** The driver's name, which hosts put in front of tool names. */
  server: string;
  upfront: Upfront;
}

/** What a step needs of its replies: all of them, one text in them, or nothing. */
export type Need = 'all' | 'text' | 'none';

/** Everything that passed between one agent and one tool. */
export interface Conversation extends ServerDefinitions {
  /** What the person asked for. */
  task: string;
  calls: Call[];
  /** By step. A real agent's conversation has none, since its calls already hold what it read. */
  needs?: Need[];
  /** By host: the task in that host's shell, where it went otherwise than in the first host's. */
  inShells?: Record<string, { calls: Call[]; failure?: string }>;
}

export function replyText({ reply }: Call): string {
  return textOf(reply);
}

/** The request as the model would write it. */
export function requestText(request: Request): string {
  if (request.type === 'tool') return `${request.name} ${exactJson(request.args)}`;
  return request.type === 'shell' ? request.command : `read ${request.path}`;
}

/** The verbs that change nothing on a page. */
export const LOOKS = ['snapshot', 'find', 'diff', 'see', 'gone', 'start', 'guide', 'discover'];
