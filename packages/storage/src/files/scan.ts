import { type Found, unreadableAt } from "../interface/results.ts";

/** Reads each named JSON file of a folder. One that `read` gives nothing for is left out. */
export function scanFiles<Row>(
  folder: string,
  names: readonly string[],
  read: (path: string, id: string) => Row | undefined,
  found: Found<Row> = { records: [], unreadable: [] },
): Found<Row> {
  for (const name of names) {
    const path = `${folder}/${name}`;
    const id = name.slice(0, -".json".length);
    try {
      const row = read(path, id);
      if (row !== undefined) found.records.push(row);
    } catch (error) {
      found.unreadable.push(unreadableAt(path, error, id));
    }
  }
  return found;
}
