import { isObject } from '../../base/json.js';
import type { DriverInfo, Policy } from '../../recording/format.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import type { CallTemplate, Settings, Tuning, Variant, WrittenDriver } from './schema.js';

/** A stdio proxy in front of a server, or a prefix or a filter for a CLI. */
export interface FrontCommand {
  words: string[];
  /** As an agent would type it. */
  typed: string;
  isFilter: boolean;
}

/** What stands between the agent and the tool. */
export type Front = FrontCommand | { bridge: Driver };

/** A driver file with everything that it extends, at one version, ready to start. */
export interface Driver {
  name: string;
  /** Unique in a run. */
  label: string;
  /** The name, name@version or file by which the user chose it. */
  specifier: string;
  /** For a user's own driver: its file, relative to the project. */
  file?: string;
  /** The paths of the driver's file and of those that it extends, and their data before anything is filled in. */
  files: string[];
  written: WrittenDriver[];
  description?: string;
  version?: string;
  settings: Settings & { transport: 'mcp' | 'cli' };
  syntax: ReplySyntax;
  /** A policy of its own, when tuning tries one. */
  observe?: Policy;
  tuning?: DriverInfo['tuning'];
  through?: DriverInfo['through'];
  front?: Front;
  tune: Tuning[];
  contend: NonNullable<WrittenDriver['contend']>;
  packageDir?: string;
  /** Every package that the tool resolves to, as name@version. */
  tree: string[];
  /** Why the tool cannot run on this machine. */
  absent?: string;
}

function mergeDeep(base: unknown, over: unknown): unknown {
  if (!isObject(base) || !isObject(over)) return over;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, mergeDeep(base[key], value)])),
  };
}

/** Mappings merge, a verb is replaced whole, `extraArgs` add up, and all else is replaced. */
export function overlay<T extends Settings>(base: T, over: Settings): T {
  return {
    ...(mergeDeep(base, over) as T),
    verbs: { ...base.verbs, ...over.verbs },
    extraArgs: [...(base.extraArgs ?? []), ...(over.extraArgs ?? [])],
  };
}

export function syntaxOf({
  parts = [],
  page: { node, quoting = 'none', ...page } = {},
  replies,
}: Settings): ReplySyntax {
  return { parts, incidental: replies?.incidental, page: node && { node, quoting, ...page } };
}

export function withSettings(driver: Driver, over: Settings = {}): Driver {
  const settings = overlay(driver.settings, over);
  return { ...driver, settings, syntax: syntaxOf(settings) };
}

export function isBridged({ front }: Driver): boolean {
  return !!front && 'bridge' in front;
}

export function variantsOf({ settings: { verbs = {} } }: Pick<Driver, 'settings'>, verb: string): Variant[] {
  return Object.hasOwn(verbs, verb) ? [verbs[verb] ?? []].flat() : [];
}

export function allVariants({ verbs = {} }: Settings): Variant[] {
  return Object.values(verbs).flat();
}

export function callsOf(variant: Variant): CallTemplate[] {
  return variant.calls ?? [variant];
}
