import type { ReplySyntax } from '../../recording/reply/syntax.js';
import type { Secrets } from '../environment.js';
import type { Settings, Tuning, Variant, WrittenDriver } from './schema.js';

/** A driver file with everything that it extends, at one version, ready to start. */
export interface Driver {
  name: string;
  /** Unique in a run. */
  label: string;
  /** As the user named it. */
  reference: string;
  description?: string;
  version?: string;
  settings: Settings & { transport: 'mcp' | 'cli' };
  syntax: ReplySyntax;
  tune: Tuning[];
  contend: NonNullable<WrittenDriver['contend']>;
  packageDir?: string;
  /** Every package that the tool resolves to, as name@version. */
  tree: string[];
  /** Why the tool cannot run on this machine. */
  absent?: string;
  secrets: Secrets;
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function mergeDeep(base: unknown, over: unknown): unknown {
  if (!isMapping(base) || !isMapping(over)) return over;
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

export function variantsOf({ settings: { verbs = {} } }: Pick<Driver, 'settings'>, verb: string): Variant[] {
  return Object.hasOwn(verbs, verb) ? [verbs[verb] ?? []].flat() : [];
}
