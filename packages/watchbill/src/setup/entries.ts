// What setup puts in a settings file, and how it takes that out again.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { isObject } from "./json-patch.ts";
import type { Settings } from "./settings-file.ts";

const pathSchema = z.array(z.string());

const entrySchema = z.object({
  path: pathSchema,
  /** Without one, the entry is that `path` holds nothing. */
  value: z.optional(z.unknown()),
  /** The value is one item of the list at `path`. */
  inList: z.optional(z.boolean()),
  /** What was at `path` before. */
  replaced: z.optional(z.unknown()),
});

export const additionsSchema = z.object({
  entries: z.array(entrySchema),
  /** The tables and lists that were made to hold them, outermost first. */
  containers: z.array(pathSchema),
});

export type Entry = z.output<typeof entrySchema>;
export type Additions = z.output<typeof additionsSchema>;

export function valueAt(settings: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), settings);
}

/** A table still counts as ours after its user has added keys of their own to it. */
function contains(found: unknown, value: unknown): boolean {
  if (!isObject(found) || !isObject(value)) return isDeepStrictEqual(found, value);
  return Object.keys(value).every((key) => contains(found[key], value[key]));
}

/** Where a list has the entry's item, or -1. */
export function indexOf(settings: Settings, { path, value }: Entry): number {
  const list = valueAt(settings, path);
  return Array.isArray(list) ? list.findIndex((item) => contains(item, value)) : -1;
}

export function has(settings: Settings, entry: Entry): boolean {
  return entry.inList ? indexOf(settings, entry) >= 0 : contains(valueAt(settings, entry.path), entry.value);
}

const isSame = (left: Entry, right: Entry): boolean =>
  isDeepStrictEqual([left.path, left.value], [right.path, right.value]);

/**
 * Changes `settings` to hold what is `wanted`, and nothing else that was added `earlier`. The result lists
 * all that has ever been added, so it is true whether or not the settings are then saved.
 */
export function applyEntries(settings: Settings, wanted: readonly Entry[], earlier: Additions): Additions {
  for (const entry of earlier.entries.toReversed()) {
    if (has(settings, entry) && !wanted.some((other) => isSame(entry, other))) takeOut(settings, entry);
  }
  let { entries, containers } = earlier;
  for (const entry of wanted.filter((each) => !has(settings, each))) {
    const isNew = (path: string[]): boolean =>
      !earlier.containers.some((known) => isDeepStrictEqual(known, path));
    containers = [...containers, ...makeContainers(settings, entry).filter(isNew)];
    const found = valueAt(settings, entry.path);
    if (entry.inList && Array.isArray(found)) found.push(entry.value);
    else setAt(settings, entry.path, entry.value);
    const known = entries.findIndex((other) => isSame(entry, other));
    entries = entries.toSpliced(known < 0 ? entries.length : known, 1, {
      ...entry,
      replaced: entry.inList ? undefined : found,
    });
  }
  for (const path of containers.toReversed()) {
    if (Object.keys(valueAt(settings, path) ?? {}).length === 0) setAt(settings, path, undefined);
  }
  return { entries, containers };
}

function takeOut(settings: Settings, entry: Entry): void {
  const found = valueAt(settings, entry.path);
  if (entry.inList && Array.isArray(found)) found.splice(indexOf(settings, entry), 1);
  else setAt(settings, entry.path, entry.replaced);
}

function makeContainers(settings: Settings, { path, inList }: Entry): string[][] {
  const needed = path.map((_, index) => path.slice(0, index + 1)).slice(0, inList ? undefined : -1);
  return needed.filter((place) => {
    const found = valueAt(settings, place);
    const isList = place.length === path.length;
    if (found === undefined) setAt(settings, place, isList ? [] : {});
    else if (!(isList ? Array.isArray : isObject)(found)) {
      throw new Error(`its ${place.join(".")} is not ${isList ? "a list" : "a table of keys"}`);
    }
    return found === undefined;
  });
}

function setAt(settings: Settings, path: readonly string[], value: unknown): void {
  const [parent, key = ""] = [valueAt(settings, path.slice(0, -1)), path.at(-1)];
  if (!isObject(parent)) return;
  if (value === undefined) delete parent[key];
  else parent[key] = structuredClone(value);
}
