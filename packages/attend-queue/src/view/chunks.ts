export function chunks<T>(entries: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(entries.length / size) }, (_slot, index) =>
    entries.slice(index * size, (index + 1) * size),
  );
}
