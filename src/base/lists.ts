export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The value under a key. When there is none, it is made and stored. */
export function getOrAdd<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) getOrAdd(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The first of the largest items. */
export function largest<T>(items: readonly T[], sizeOf: (item: T) => number): T | undefined {
  return items.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0];
}

export function recordOf<Key extends string, T>(keys: readonly Key[], valueOf: (key: Key) => T): Record<Key, T> {
  const record = {} as Record<Key, T>;
  for (const key of keys) record[key] = valueOf(key);
  return record;
}

/** A function that does the work at its first call, and then gives the same value again. */
export function lazy<T extends object>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

/** Does the work once for each object and key. The object must not change afterwards. */
export function oncePerObject<Value>(): (owner: object, key: unknown, work: () => Value) => Value {
  const known = new WeakMap<object, Map<unknown, Value>>();
  return (owner, key, work) => {
    const own = known.get(owner) ?? new Map<unknown, Value>();
    known.set(owner, own);
    return getOrAdd(own, key, work);
  };
}
