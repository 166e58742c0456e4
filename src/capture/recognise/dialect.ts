/** A driver file read backwards: every call that any release of the tool takes, with the verb that it stands for. */

import { basename } from 'node:path';
import { stringsIn } from '../../base/json.js';
import { trustPatterns } from '../../base/pattern.js';
import { commandsIn } from '../../base/shell-words.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import { callsOf, overlay, syntaxOf } from '../../spec/driver/driver.js';
import { type DriverSource, readDriver, shippedDriverFiles } from '../../spec/driver/load.js';
import type { CallTemplate, Settings, Variant } from '../../spec/driver/schema.js';
import { placeholdersIn } from '../../spec/driver/template.js';
import type { Context } from '../../system/context.js';

export interface Form {
  verb: string;
  variant: Variant;
  calls: CallTemplate[];
}

export interface Dialect {
  name: string;
  transport: 'mcp' | 'cli';
  /** For a CLI: the names by which an agent may call the program. */
  programs: string[];
  forms: Form[];
  /** Placeholders and arguments that say nothing of what a call does, such as a page's id or an element's label. */
  idle: { placeholders: Set<string>; keys: Set<string> };
  syntax: ReplySyntax;
  replies: NonNullable<Settings['replies']>;
}

const LABELS = ['role', 'toRole'];

function formsOf({ verbs = {} }: Settings): Form[] {
  return Object.entries(verbs).flatMap(([verb, variants]) =>
    [variants]
      .flat()
      .map((variant) => ({ verb, variant, calls: callsOf(variant) }))
      .filter(({ variant, calls }) => !variant.unsupported && calls.every(({ command }) => !command)),
  );
}

export function dialectOf(name: string, settings: Settings, releases: Settings[] = []): Dialect {
  const forms = [settings, ...releases].flatMap(formsOf);
  const kept = forms.flatMap(({ calls }) => calls.flatMap(({ keep = {} }) => Object.keys(keep)));
  const labels = stringsIn(forms).filter(({ text }) => placeholdersIn(text).some((hole) => LABELS.includes(hole.name)));
  const keys = new Set(labels.map(({ path }) => String(path.at(-1))));
  const typed = commandsIn(settings.typed ?? '')?.[0]?.words ?? [settings.command ?? '', ...(settings.args ?? [])];
  return {
    name,
    transport: settings.transport ?? 'mcp',
    programs: [basename(typed.at(-1) ?? ''), settings.package?.name ?? ''].filter(Boolean),
    forms,
    idle: { placeholders: new Set([...LABELS, ...kept]), keys },
    syntax: syntaxOf(settings),
    replies: settings.replies ?? {},
  };
}

function ofEveryRelease({ layers, top }: DriverSource): Dialect {
  const settings = layers.reduce<Settings>((base, { data }) => overlay(base, data), {});
  const releases = layers.flatMap(({ data }) => data.releases ?? []);
  return dialectOf(top.data.name, settings, releases);
}

let shipped: Dialect[] | undefined;

/** The user's drivers first, then every shipped tool. Nothing is installed. */
export function loadDialects(specifiers: string[], context: Context): Dialect[] {
  shipped ??= [...shippedDriverFiles().keys()]
    .map((name) => readDriver(name, context.cwd, context))
    .filter(({ top: { data } }) => !data.extends && !data.reference)
    .map(ofEveryRelease);
  for (const { syntax, replies } of shipped)
    trustPatterns([...syntax.parts.map(({ starts }) => starts), replies.error, replies.snapshotFile]);
  return [...specifiers.map((specifier) => ofEveryRelease(readDriver(specifier, context.cwd, context))), ...shipped];
}
