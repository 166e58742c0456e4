/** A host's settings in a project, as far as they decide what it sends. */
import { resolve } from 'node:path';
import { isObject, type JsonObject, objectIn, valueAt } from '../../base/json.js';
import { filledData } from '../../base/text.js';
import { isFile } from '../../system/text-files.js';
import { readConfigData } from '../client-config/load.js';
import type { Folders } from './folders.js';
import type { Setting } from './rules.js';

function contains(data: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) return Array.isArray(data) && wanted.every((item) => data.includes(item));
  if (!isObject(wanted)) return data === wanted;
  return Object.entries(wanted).every(([key, item]) => contains(objectIn(data)[key], item));
}

export class Settings {
  /** The later file wins. */
  private readonly files: { file: string; data: JsonObject }[];

  constructor(
    private readonly folders: Folders,
    private readonly names: string[],
  ) {
    this.files = folders.everywhere(names).map((path) => ({ file: folders.shown(path), data: this.dataOf(path) }));
  }

  /** `key` is written as `a.b`. */
  value(key: string): unknown {
    return this.valuesOf(key).at(-1);
  }

  among(keys: string[]): { file: string; key: string }[] {
    return this.files.flatMap(({ file, data }) =>
      keys.filter((key) => valueAt(data, key.split('.')) !== undefined).map((key) => ({ file, key })),
    );
  }

  /** The patterns, with each `$key` replaced by those that the setting gives. */
  patterns(written: string[]): string[] {
    return written
      .flatMap((each) => (each.startsWith('$') ? this.valuesOf(each.slice(1)).flat() : [each]))
      .filter((each): each is string => typeof each === 'string' && each !== '');
  }

  /** Whether the project has these lines, once `values` are filled in. */
  has(setting: Setting | undefined, values: Record<string, string>): boolean {
    if (!setting) return false;
    const { file, data } = filledData(setting, values);
    if (this.names.includes(file)) return this.files.some((each) => contains(each.data, data));
    const path = resolve(this.folders.cwd, file);
    return !file.endsWith('.md') && isFile(path) && this.folders.holds(path) && contains(this.dataOf(path), data);
  }

  private valuesOf(key: string): unknown[] {
    return this.files.map(({ data }) => valueAt(data, key.split('.'))).filter((value) => value !== undefined);
  }

  private dataOf(path: string): JsonObject {
    return objectIn(this.folders.sparing(() => readConfigData(path)));
  }
}
