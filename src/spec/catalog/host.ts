/** What toolmeter knows of a host, the program between a model and its tools. All of it is data. */
import * as z from 'zod';

const size = z.int().positive();

const limit = z.strictObject({
  characters: size.optional(),
  bytes: size.optional(),
  tokens: size.optional(),
  action: z
    .enum(['save', 'cut', 'truncate', 'refuse'])
    .describe('Save the reply to a file, cut its middle or its end, or refuse it.'),
  preview: size.optional().describe('Characters of a saved reply that the model is still shown.'),
  raisedBy: z
    .strictObject({ meta: z.string(), atMost: size })
    .optional()
    .describe("The key in a tool's _meta that gives the tool its own limit in characters, and the ceiling on that."),
  noticeTokens: z.int().nonnegative().describe('The size of what the host says in place of the missing text.'),
});
export type Limit = z.infer<typeof limit>;

const ownTool = z.strictObject({
  name: z.string(),
  argument: z.string(),
  description: z.string().optional().describe('When given, the definition is billed on top of the system prompt.'),
  header: z.string().optional().describe('Text that the host puts before each result.'),
});
export type OwnTool = z.infer<typeof ownTool>;

export const hostFields = z.strictObject({
  description: z.string().describe('One line, for `toolmeter list`.'),
  model: z.string().describe('The model that the host is paired with when none is named.'),
  systemPromptTokens: z.int().nonnegative().describe("The host's own prompt and tools, sent again on every turn."),
  calling: z.enum(['native', 'prompt']).describe("The provider's tool calls, or JSON actions written as text."),
  cache: z.enum(['5m', '1h', 'none']).describe('The cache lifetime that the host asks for, where it has to ask.'),
  toolName: z.string().describe('How an MCP tool is named, from {server} and {tool}.'),
  toolHeader: z.string().optional().describe('Text that the host puts before each MCP result.'),
  descriptionLimit: size.nullable().optional().describe('Characters kept of a description or of server instructions.'),
  prefersStructured: z.boolean().describe('The model is shown structuredContent in place of the text.'),
  toolSearch: ownTool
    .extend({
      listsNames: z.boolean().describe('The names of deferred tools are in the prompt.'),
      exemptBy: z
        .string()
        .optional()
        .describe("The key in a tool's _meta that keeps it from being deferred. alwaysLoad in a config then does too."),
    })
    .nullable()
    .optional()
    .describe('The tool that loads deferred definitions; null: all up front.'),
  skills: z.enum(['upfront', 'tool', 'shell']).describe("A skill's body is in the prompt, or loaded by a call."),
  shell: ownTool.nullable().describe('The shell tool; null when the host has none.'),
  read: ownTool
    .extend({
      lineNumbers: z.boolean().optional(),
      imagesOnly: z.boolean().optional().describe('Text files are read through the shell.'),
      addOn: z.boolean().optional().describe('The tool is not part of the host, so a bill that needs it warns.'),
    })
    .describe('The tool that reads a file.'),
  limits: z
    .strictObject({ tool: limit.optional(), shell: limit.optional(), read: limit.optional() })
    .describe('What happens to a long reply.'),
  keepExchanges: size.nullable().optional().describe('Only this many of the latest calls stay in the history.'),
});

export interface Host extends z.infer<typeof hostFields> {
  id: string;
}
