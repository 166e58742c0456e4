/** The steps that a scenario may take. */
import * as z from 'zod';
import { nonEmpty, pattern } from '../../base/schema-fields.js';
import type { ElementTarget } from '../../recording/reply/target.js';

const target = {
  role: nonEmpty.optional().describe('The ARIA role, such as button or textbox.'),
  name: z.string().optional().describe('The whole accessible name. Leave it out to match any name.'),
  contains: nonEmpty.optional().describe('A part of the name, or of the text inside.'),
  matches: pattern.optional().describe('A regular expression for the name, or for the text inside.'),
  label: nonEmpty.optional().describe("A form field's label."),
  text: nonEmpty.optional().describe('The whole text that the element shows.'),
  within: z
    .lazy((): z.ZodType<ElementTarget> => targetOnly)
    .optional()
    .describe('An element that holds this one.'),
  nth: z.int().min(0).optional().describe('Picks one of several matching elements, from 0.'),
};
const targetOnly = z.strictObject(target);
export const TARGET_KEYS = Object.keys(target);

const shows = z.string().optional().describe('Text that the reply must hold.');
const keep = z
  .record(z.string(), z.union([pattern, z.strictObject({ field: nonEmpty })]))
  .optional()
  .describe(
    'Names for parts of the reply, each found by a regular expression or by the name of a field. Later steps use {{name}}.',
  );
const size = z.int().positive();
const withValue = z.strictObject({ ...target, value: z.string() });
const plain = z.strictObject({}).nullable();
const listing = z.strictObject({ shows }).nullable();
const storedValue = z.strictObject({ key: nonEmpty, value: z.string() });
const storedKey = z.strictObject({ key: nonEmpty, shows });

export const outputFile = nonEmpty.refine(
  (path) => !/^([/\\]|\w:)|(^|[/\\])\.\.([/\\]|$)/.test(path),
  "must stay inside the trial's own folder: no leading / and no ..",
);

const actions = {
  click: targetOnly,
  fill: withValue,
  type: withValue.describe('Types key by key.'),
  press: nonEmpty.describe('A key or a chord, such as Enter or Control+a.'),
  select: withValue.describe('Chooses the option with this label.'),
  check: targetOnly,
  uncheck: targetOnly,
  hover: targetOnly,
};

export function oneOf<Shape extends z.ZodRawShape>(
  shape: Shape,
  what: string,
): z.ZodType<Partial<z.infer<z.ZodObject<Shape>>>> {
  return z
    .strictObject(shape)
    .partial()
    .refine((entry) => Object.keys(entry).length === 1, `must be exactly one ${what}; start the next with "- ".`)
    .meta({ minProperties: 1, maxProperties: 1 }) as z.ZodType<Partial<z.infer<z.ZodObject<Shape>>>>;
}

const steps = {
  goto: nonEmpty.describe('A path on the site.'),
  back: plain,
  forward: plain,
  reload: plain,
  ...actions,
  doubleClick: targetOnly,
  rightClick: targetOnly,
  drag: z.strictObject({ from: targetOnly, to: targetOnly }),
  upload: z.strictObject({ ...target, file: nonEmpty }),
  dialog: z.strictObject({ accept: z.boolean(), text: z.string().optional() }),
  clickAt: z.strictObject({ x: z.number(), y: z.number() }),
  batch: z.array(oneOf(actions, 'step')).min(1).describe('Several steps in one call.'),
  see: nonEmpty.describe('Waits until the agent can read this text on the page.'),
  gone: z.union([nonEmpty, targetOnly]).describe('Waits until the page no longer shows this text or element.'),
  snapshot: plain,
  diff: listing.describe('What changed since the last snapshot.'),
  screenshot: z
    .strictObject({ file: outputFile.optional(), view: z.boolean().optional(), fullPage: z.boolean().optional() })
    .nullable(),
  responsive: plain.describe('Screenshots at the widths 375, 768 and 1280.'),
  resize: z.strictObject({ width: size, height: size }),
  pdf: outputFile,
  newTab: nonEmpty,
  selectTab: z.int().min(0),
  closeTab: z.int().min(0),
  tabs: listing,
  evaluate: z.strictObject({ expression: nonEmpty, shows }),
  style: z.strictObject({ ...target, property: nonEmpty, shows }),
  console: listing,
  network: listing,
  route: z.strictObject({
    url: nonEmpty,
    method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS']).optional(),
    status: z.int().min(100).max(599).optional(),
    body: z.string().optional(),
  }),
  unroute: nonEmpty,
  offline: z.boolean(),
  saveState: outputFile,
  loadState: nonEmpty,
  setCookie: storedValue,
  deleteCookie: nonEmpty,
  cookies: listing,
  setLocalStorage: storedValue,
  localStorage: storedKey,
  setSessionStorage: storedValue,
  sessionStorage: storedKey,
  startTrace: plain,
  stopTrace: plain,
  startVideo: outputFile,
  stopVideo: plain,
  do: z.strictObject({
    verb: nonEmpty.describe('A verb of the driver file.'),
    with: z.record(z.string(), z.unknown()).optional(),
    shows,
    keep,
  }),
  call: z
    .strictObject({
      tool: nonEmpty.optional().describe("The MCP tool's name."),
      resource: nonEmpty.optional().describe("A resource's URI, to read it."),
      prompt: nonEmpty.optional().describe("A prompt's name, to get it."),
      args: z.record(z.string(), z.unknown()).optional().describe("The tool's or the prompt's arguments."),
      fails: z.boolean().optional().describe('true: the server must answer with an error.'),
      shows,
      keep,
    })
    .describe('One request to an MCP server. The driver needs no verb for it.'),
  run: z
    .union([
      nonEmpty,
      z.strictObject({
        command: nonEmpty,
        fails: z.boolean().optional().describe('true: the command must exit with a code other than 0.'),
        shows,
        keep,
      }),
    ])
    .describe("A line for the shell, in the trial's folder. It is for a CLI, whose driver needs no verb for it."),
};

export const stepSchema = oneOf(steps, 'step');
export type WrittenStep = z.infer<typeof stepSchema>;
export type BuiltInVerb = keyof typeof steps;
export const BUILT_IN_VERBS = Object.keys(steps) as BuiltInVerb[];

export const TARGET_VERBS: BuiltInVerb[] = [
  ...(['click', 'doubleClick', 'rightClick', 'hover', 'fill', 'type', 'select', 'check', 'uncheck'] as const),
  ...(['upload', 'style', 'gone'] as const),
];

/** For a step written as one bare value, the name by which driver files know that value. */
export const BARE_VALUE: Partial<Record<BuiltInVerb, string>> = {
  goto: 'url',
  newTab: 'url',
  unroute: 'url',
  press: 'key',
  deleteCookie: 'key',
  see: 'text',
  gone: 'text',
  pdf: 'file',
  saveState: 'file',
  loadState: 'file',
  startVideo: 'file',
  selectTab: 'index',
  closeTab: 'index',
  offline: 'offline',
};

/** `edits`: the page's text may differ afterwards, and its refs hold. `changes`: nothing seen before still holds. */
export type Effect = 'none' | 'edits' | 'changes';

const EDITS: BuiltInVerb[] = ['fill', 'type', 'select', 'check', 'uncheck'];
const CHANGES: BuiltInVerb[] = [
  ...(['goto', 'back', 'forward', 'reload', 'newTab', 'selectTab', 'closeTab', 'resize', 'responsive'] as const),
  ...([
    'click',
    'doubleClick',
    'rightClick',
    'press',
    'hover',
    'drag',
    'upload',
    'dialog',
    'clickAt',
    'evaluate',
    'do',
    'call',
    'run',
  ] as const),
];

export function effectOf(verb: BuiltInVerb): Effect {
  return CHANGES.includes(verb) ? 'changes' : EDITS.includes(verb) ? 'edits' : 'none';
}

/** The names under which a step keeps parts of its reply. */
export function keptBy({ do: verb, call, run }: WrittenStep): string[] {
  return Object.keys((verb ?? call ?? (typeof run === 'object' ? run : undefined))?.keep ?? {});
}
