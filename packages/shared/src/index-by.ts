/** Node 20 has no `Map.groupBy`. A value may belong to several groups, or to none. */
export function indexBy<T>(values: Iterable<T>, keysOf: (value: T) => readonly string[]): Map<string, T[]> {
  const index = new Map<string, T[]>();
  for (const value of values) {
    for (const key of keysOf(value)) {
      const group = index.get(key);
      if (group === undefined) index.set(key, [value]);
      else group.push(value);
    }
  }
  return index;
}
