export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON on one line with a space after each `:` and `,`, which is how Anthropic shows it to the model. */
export function spacedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spacedJson).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? 'null';
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}: ${spacedJson(item)}`).join(', ')}}`;
}

// Hosts and gateways change their JSON without notice, so these read a field of the wrong type as an empty one.

export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function textIn(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function countIn(value: unknown): number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

/** Real data has a tenth of this, and code that walks a value by recursion runs out of stack at several times it. */
export const MOST_LEVELS = 200;

export function isTooDeep(value: unknown, levelsLeft = MOST_LEVELS): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levelsLeft === 0) return true;
  for (const item of Object.values(value)) if (typeof item === 'object' && isTooDeep(item, levelsLeft - 1)) return true;
  return false;
}

/** Undefined for a text that is not JSON, or is nested too deeply. */
export function jsonIn(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

export type Path = PropertyKey[];

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], data);
}

/** The items of a list, or the fields of an object. Any other value has none. */
export function childrenOf(value: unknown): [key: string | number, item: unknown][] {
  return Array.isArray(value) ? [...value.entries()] : Object.entries(objectIn(value));
}

/** A copy of a list or an object with each child changed. Any other value is returned itself. */
export function mapChildren(value: unknown, change: (item: unknown, key: string | number) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change);
  return isObject(value) ? Object.fromEntries(childrenOf(value).map(([key, item]) => [key, change(item, key)])) : value;
}

/** A child's path as a developer writes it, with `[]` for every item of a list. */
export function pathTo(parent: string, key: string | number): string {
  if (typeof key === 'number') return `${parent}[]`;
  return parent ? `${parent}.${key}` : key;
}

/** A copy of `value` with every string in it passed through `change`. */
export function mapStrings<T>(value: T, change: (text: string, path: Path) => unknown, path: Path = []): T {
  if (typeof value === 'string') return change(value, path) as T;
  return mapChildren(value, (item, key) => mapStrings(item, change, [...path, key])) as T;
}

/** Every string in `value`, with its path. */
export function stringsIn(value: unknown, path: Path = []): { text: string; path: Path }[] {
  if (typeof value === 'string') return [{ text: value, path }];
  return childrenOf(value).flatMap(([key, item]) => stringsIn(item, [...path, key]));
}
