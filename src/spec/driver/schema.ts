import validRange from 'semver/ranges/valid.js';
import * as z from 'zod';
import { nonEmpty, pattern, seconds } from '../../base/schema-fields.js';
import { pageSyntaxSchema, partRulesSchema } from '../../recording/reply/syntax.js';
import { formatField, notSecretField } from '../environment.js';
import { contentionSchema } from './contention-schema.js';

const words = z.array(z.string());
const texts = z.record(z.string(), z.string());

const call = {
  tool: nonEmpty.optional().describe('The MCP tool to call.'),
  args: z.record(z.string(), z.unknown()).optional().describe("The MCP tool's arguments."),
  argv: words.optional().describe("The CLI's arguments. They never pass through a shell."),
  shell: nonEmpty.optional().describe('A whole line for the shell, in place of argv or tool. Values are quoted.'),
  command: nonEmpty.optional().describe("A program to run in place of the driver's own."),
  plumbing: words.optional().describe('Arguments that only the harness needs. They are passed and not charged.'),
  exitCodes: z
    .array(z.int().min(0).max(255))
    .min(1)
    .optional()
    .describe("The CLI's exit codes that mean success. The default is 0."),
  keep: z.record(z.string(), pattern).optional().describe('Names for parts of the reply, for later calls.'),
};
const callSchema = z.strictObject(call);
export type CallTemplate = z.infer<typeof callSchema>;

const variantSchema = z.strictObject({
  ...call,
  calls: z.array(callSchema).min(1).optional().describe('For a verb of several calls.'),
  when: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe('Values that the step must have. true and false stand for given and not given.'),
  each: z.record(z.string(), z.unknown()).optional().describe('For batch: one item of {{items}} for each verb.'),
  needs: words.optional().describe('Flags that the tool must be started with.'),
  programs: words.optional().describe('Programs that must be on the PATH.'),
  workaround: z.boolean().optional().describe('The tool has no call of its own for this.'),
  restartsBrowser: z.boolean().optional(),
  unsupported: nonEmpty.optional().describe('Why the tool cannot do this.'),
});
export type Variant = z.infer<typeof variantSchema>;

const settings = {
  transport: z.enum(['mcp', 'cli']),
  command: nonEmpty,
  args: words,
  extraArgs: words.describe('Added to the arguments of the driver that this one extends.'),
  env: texts,
  cwd: nonEmpty.describe(
    "For an MCP server: the folder that it starts in, from this file. The default is the trial's own.",
  ),
  url: nonEmpty.describe('A Streamable HTTP endpoint. With a command too, the harness starts it on {{port}}.'),
  headers: texts,
  oauth: z
    .strictObject({ clientId: nonEmpty, clientSecret: nonEmpty, scope: nonEmpty.optional() })
    .describe('Client credentials for the url, for CI. Without them, a 401 starts the sign-in in a terminal.'),
  elicitation: z
    .strictObject({
      action: z.enum(['accept', 'decline', 'cancel']),
      content: z
        .record(z.string(), z.union([z.string(), z.number(), z.boolean(), words]))
        .optional()
        .describe("For accept: the form's values. A field that is left out takes its default."),
    })
    .describe('The answer when an MCP server asks its user for input. The default is to decline.'),
  waitForTools: z
    .boolean()
    .describe('false: do not wait for tools that an MCP server may add late, until its list has changed once.'),
  typed: z.string().describe('For a CLI: what an agent types in place of command and args.'),
  instructions: z.union([z.string(), words]).describe('For a CLI: its skill file or files, the up-front text.'),
  guides: z
    .array(z.strictObject({ ...call, for: words.optional().describe('The verbs that need it. The default is all.') }))
    .describe('Calls that print a further guide. Each is made, and charged, before the first step that needs it.'),
  files: z.record(z.string(), z.unknown()).describe('Written under {{private}} before the tool starts.'),
  links: texts.describe('Symbolic links made under {{private}}.'),
  timeout: seconds.describe('The limit on each call, in seconds.'),
  endOfOptions: z.string().describe('For a CLI: the word to put before a value that starts with a dash.'),
  refuses: pattern.describe('For a CLI: values that it would take for its own options.'),
  refsByName: z
    .boolean()
    .describe('The tool finds a ref by role and name, and acts on the first element that has them.'),
  idle: callSchema.describe('A call that changes nothing, whose time is sampled. The default is the snapshot.'),
  state: z.enum(['playwright', 'own']).describe('The format of a saved state.'),
  reference: z.boolean().describe('A floor for latency, with no tokens and no rank.'),
  parts: partRulesSchema,
  page: pageSyntaxSchema.partial(),
  replies: z
    .strictObject({
      error: pattern.describe('A reply that is a failure, though the tool reports success.'),
      dialog: pattern.describe('A reply that tells of an open dialog.'),
      incidental: pattern.describe('A line that a reply has or lacks by timing alone. The gate leaves it out.'),
      snapshotFile: pattern.describe('A link to a snapshot; the first group is its path.'),
      imageFile: pattern.describe('A link to a screenshot; the first group is its path.'),
    })
    .partial(),
  outsidePage: words.describe(
    'Tools or commands that run code, or reach files, outside the page. live turns them off.',
  ),
  verbs: z.record(z.string(), z.union([variantSchema, z.array(variantSchema).min(1)])),
  package: z
    .strictObject({
      name: nonEmpty,
      version: nonEmpty,
      with: texts.describe('Packages to install beside it.'),
      checkout: nonEmpty.describe('An environment variable that may name a checkout to use instead.'),
      optional: z.boolean().describe('When it cannot be installed, report "not installed" and go on.'),
    })
    .partial(),
};
const settingsSchema = z.strictObject(settings).partial();
export type Settings = z.infer<typeof settingsSchema>;

const tuningSchema = z.strictObject({
  name: nonEmpty,
  set: settingsSchema.optional(),
  observe: z.enum(['lean']).optional(),
  loses: nonEmpty.optional().describe('What the agent no longer gets, as in "the pictures in replies".'),
});
export type Tuning = z.infer<typeof tuningSchema>;

export const releaseSchema = settingsSchema.extend({
  versions: z.string().refine(validRange, 'must be a range, as in "<1.2.0".'),
});

export const driverSchema = settingsSchema.extend({
  format: formatField,
  name: nonEmpty.regex(/^[^@]*$/, 'must not hold an @, which starts a version.'),
  description: z.string().optional(),
  version: z.string().optional().describe('For a tool that is not an npm package.'),
  extends: nonEmpty.optional().describe('A shipped driver, name@version, or a file.'),
  notSecret: notSecretField,
  releases: z
    .array(releaseSchema)
    .optional()
    .describe('What differs in other releases. Every entry that matches applies, in order.'),
  tune: z.array(tuningSchema).optional().describe('Settings that bench --tune tries.'),
  contend: contentionSchema.optional().describe('Set-ups that contend measures.'),
});
export type WrittenDriver = z.infer<typeof driverSchema>;
