export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

/** The first of the largest items. */
export function largest<T>(items: T[], sizeOf: (item: T) => number): T | undefined {
  return items.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0];
}
