/** What toolmeter knows of a host, the program between a model and its tools. All of it is data. */
import * as z from 'zod';
import { cacheLifetime, type ForecastBasis } from './forecast.js';
import type { Model } from './model.js';

const size = z.int().positive();

const shortening = {
  action: z
    .enum(['save', 'cut', 'truncate', 'tail', 'refuse'])
    .describe('Save the reply to a file, cut its middle, keep its start, keep its end, or refuse it.'),
  preview: size.optional().describe('Characters that are still shown from the start of a reply that is saved or cut.'),
  noticeTokens: z.int().nonnegative().describe('The size of what the host says in place of the missing text.'),
};

export const raisedBy = z
  .strictObject({ meta: z.string(), atMost: size })
  .optional()
  .describe("The key in a tool's _meta that gives the tool its own limit in characters, and the ceiling on that.");

const limit = z.strictObject({
  characters: size.optional(),
  bytes: size.optional(),
  tokens: size.optional(),
  lines: size.optional(),
  ...shortening,
  share: z.number().positive().max(1).optional().describe('The host keeps only this share of what would fit.'),
  beyond: z
    .strictObject({ characters: size, ...shortening })
    .optional()
    .describe('What happens instead to a reply that is also over this many characters.'),
  raisedBy,
});
export type Limit = z.infer<typeof limit>;

export const ownTool = z.strictObject({
  name: z.string(),
  argument: z.string(),
  otherArguments: z.record(z.string(), z.string()).optional().describe('Arguments that every call must also have.'),
  description: z.string().optional().describe('When given, the definition is billed on top of the system prompt.'),
  header: z.string().optional().describe('Text that the host puts before each result.'),
});
export type OwnTool = z.infer<typeof ownTool>;

export const readTool = ownTool.extend({
  lineNumbers: z.boolean().optional(),
  imagesOnly: z.boolean().optional().describe('Text files are read through the shell.'),
  addOn: z.boolean().optional().describe('The tool is not part of the host, so a bill that needs it warns.'),
});

export const searchTool = ownTool.extend({
  query: z.string().optional().describe("What the model asks for, from the host's {names} or the server's {tools}."),
  separator: z.string().optional().describe('What stands between the names in a query.'),
  countArgument: z.string().optional().describe('The argument that says how many tools are wanted.'),
  exemptBy: z
    .string()
    .optional()
    .describe("The key in a tool's _meta that keeps it from being deferred. alwaysLoad in a config then does too."),
});

/** A model in code mode may print just the tools that it needs, their names first, or all of a server's. */
export type LookUp = 'needed' | 'namesFirst' | 'all';

export const codeMode = z.strictObject({
  name: z.string().describe('The tool that runs a script.'),
  argument: z.string().optional().describe('The argument that holds the script, if the tool takes JSON.'),
  calls: z
    .strictObject({ tool: z.string(), toolWithImage: z.string(), shell: z.string(), read: z.string() })
    .partial({ shell: true, read: true })
    .describe('The script for each kind of call, from {name} and {args}. A kind with none is called directly.'),
  lookUps: z
    .strictObject({ needed: z.string(), names: z.string(), all: z.string().optional() })
    .describe(
      "The scripts that print the tools with these {names}, the names of a {server}'s tools, and all of its tools.",
    ),
});
export type CodeMode = z.infer<typeof codeMode>;

/** Each place at which a host may add text of its own. docs/internals/hosts.md explains them. */
export const ADDITIONS = [
  'server',
  'tool',
  'deferredServer',
  'deferredTool',
  'instructions',
  'search',
  'loadedTool',
  'skill',
  'skillLoad',
  'toolResult',
  'toolError',
  'toolImage',
  'shellResult',
  'shellError',
  'readResult',
  'readImage',
  'resizedImage',
] as const;
export type Addition = (typeof ADDITIONS)[number];

/** The fields that `calibrate` writes. */
export const behaviourFields = z.strictObject({
  systemPromptTokens: z.int().nonnegative().describe("The host's own prompt and tools, sent again on every turn."),
  calling: z
    .enum(['native', 'prompt', 'code'])
    .describe("The provider's tool calls, JSON actions written as text, or scripts that call the tools."),
  code: codeMode.optional().describe('The scripts that a model writes when calling is "code".'),
  cache: cacheLifetime,
  toolName: z
    .string()
    .nullable()
    .describe('How an MCP tool is named, from {server} and {tool}; null: the host has no MCP.'),
  replacesHyphens: z.boolean().optional().describe('A hyphen in such a name becomes an underscore.'),
  toolHeader: z.string().optional().describe('Text that the host puts before each MCP result.'),
  descriptionLimit: size.nullable().optional().describe('Characters kept of a description.'),
  instructionsLimit: z
    .int()
    .nonnegative()
    .nullable()
    .optional()
    .describe("Characters of a server's instructions that are in the prompt. The default is descriptionLimit."),
  droppedKeywords: z.array(z.string()).optional().describe('Keywords that the host removes from an input schema.'),
  closesSchemas: z.boolean().optional().describe('The host adds additionalProperties: false to an input schema.'),
  prefersStructured: z.boolean().describe('The model is shown structuredContent in place of the text.'),
  addsStructured: z.boolean().optional().describe('The model is shown structuredContent after the text.'),
  toolSearch: searchTool
    .extend({
      listsNames: z
        .union([z.boolean(), z.literal('bare')])
        .describe("The names of deferred tools are in the prompt; bare: without the server's name."),
      fromTools: size.optional().describe('A server with fewer tools than this is not deferred.'),
      repeatsInstructions: z.boolean().optional().describe("A search also returns the server's whole instructions."),
    })
    .nullable()
    .optional()
    .describe('The tool that loads deferred definitions; null: all up front.'),
  skills: z
    .enum(['upfront', 'tool', 'shell'])
    .describe("A skill's body is in the prompt, loaded by a call, or read as a file."),
  skillTool: ownTool.optional().describe('The tool that loads a skill.'),
  hidesSkillDescription: z.boolean().optional().describe("Only a skill's name is in the prompt."),
  shell: ownTool.nullable().describe('The shell tool; null when the host has none.'),
  read: readTool.describe('The tool that reads a file.'),
  images: z
    .strictObject({ dropped: z.boolean(), longEdge: size, detail: z.string() })
    .partial()
    .optional()
    .describe("Whether the host drops images, the pixels to which it shrinks them, and OpenAI's detail."),
  limits: z
    .strictObject({ tool: limit.optional(), shell: limit.optional(), read: limit.optional() })
    .describe('What happens to a long reply.'),
  added: z.partialRecord(z.enum(ADDITIONS), z.number()).optional().describe('Tokens that the host adds at each place.'),
});

/** One value for all models, or one for each by its id. */
function byModel(value: z.ZodNumber): z.ZodOptional<z.ZodType<number | Record<string, number>>> {
  return z.union([value, z.record(z.string(), value)]).optional();
}

export const hostFields = behaviourFields.extend({
  description: z.string().describe('One line, for `toolmeter list`.'),
  model: z.string().describe('The model that the host is paired with when none is named.'),
  guess: z.boolean().optional().describe('The figures are not measured, and every bill says so.'),
  shellVariables: z
    .record(z.string(), z.string())
    .optional()
    .describe('What the host sets for the commands in its shell. Many CLIs then print less.'),
  window: byModel(size).describe("The context window that the host uses, where it is below the model's."),
  reminderTokens: byModel(z.number().nonnegative()).describe(
    'What the host adds to a turn of a long session, on average.',
  ),
  compacts: z
    .strictObject({
      share: z.number().positive().max(1).describe('It compacts at this share of the window.'),
      reserve: size.describe('It compacts this many tokens before that.'),
      keeps: size.describe('The tokens of recent history that it keeps beside the summary.'),
    })
    .partial()
    .nullable()
    .optional()
    .describe('When the host replaces the history by a summary; null: never.'),
  keepExchanges: size.nullable().optional().describe('Only this many of the latest calls stay in the history.'),
});

/** A host as it behaves with one model. */
export interface Host extends z.infer<typeof hostFields> {
  id: string;
  /** The profile that its figures come from. If that is another model's, `guess` is set. */
  measured?: { version: string; model: string; date: string };
  forecast: ForecastBasis;
  context: { window: number; reminderTokens: number; compaction?: Compaction };
}

export interface Compaction {
  /** The size of the context at which it happens. */
  at: number;
  keeps: number;
}

export function contextIn(fields: z.infer<typeof hostFields>, model: Model): Host['context'] {
  const ofModel = (given: typeof fields.window): number | undefined =>
    typeof given === 'object' ? (given[model.catalogId] ?? given[model.basedOn ?? '']) : given;
  const { compacts } = fields;
  const window = Math.min(model.askedWindow ?? ofModel(fields.window) ?? Infinity, model.window);
  const reminderTokens = ofModel(fields.reminderTokens) ?? 0;
  if (!compacts) return { window, reminderTokens };
  const { share = 1, reserve = 0, keeps = 0 } = compacts;
  // A window that is smaller than the host's reserve still holds something.
  const at = Math.round(Math.max(window * share - reserve, window * Math.min(share, 0.5)));
  return { window, reminderTokens, compaction: { at, keeps: Math.min(keeps, at / 2) } };
}
