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
  const before = structuredClone(settings);
  for (const entry of earlier.entries.toReversed()) {
    const isDue = has(settings, entry)
      ? !wanted.some((other) => isSame(entry, other))
      : isEdited(settings, entry, wanted);
    if (isDue) takeOut(settings, entry);
  }
  let { entries, containers } = earlier;
  for (const entry of wanted.filter((each) => !has(settings, each))) {
    const isNew = (path: string[]): boolean =>
      !earlier.containers.some((known) => isDeepStrictEqual(known, path));
    containers = [...containers, ...makeContainers(settings, entry).filter(isNew)];
    const found = valueAt(settings, entry.path);
    if (entry.inList && Array.isArray(found)) found.push(entry.value);
    else setAt(settings, entry.path, merged(usersPart(before, entry, earlier), entry.value));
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

/** Whether both are a server, or a group of one hook, and run the same command. */
function runsAlike(left: unknown, right: unknown): boolean {
  const commandOf = (value: unknown): unknown => {
    const hooks = valueAt(value, ["hooks"]);
    return valueAt(Array.isArray(hooks) && hooks.length === 1 ? hooks[0] : value, ["command"]);
  };
  return commandOf(left) !== undefined && commandOf(left) === commandOf(right);
}

/** What runs our command is still ours after an edit. Left in place, it would run twice, or outlive its script. */
function isEdited(settings: Settings, { path, value }: Entry, wanted: readonly Entry[]): boolean {
  return (
    [valueAt(settings, path)].flat().some((found) => runsAlike(found, value)) &&
    !wanted.some((other) => runsAlike(other.value, value) && has(settings, other))
  );
}

/** What is at an entry's path, less what setup has put there. */
function usersPart(settings: Settings, { path }: Entry, { entries }: Additions): unknown {
  return entries
    .filter((entry) => isDeepStrictEqual(entry.path, path))
    .reduce((found, { value }) => without(found, value), valueAt(settings, path));
}

function without(found: unknown, value: unknown): unknown {
  if (isDeepStrictEqual(found, value)) return undefined;
  if (!isObject(found) || !isObject(value)) return found;
  const rest = Object.entries(found).map(([key, item]) => [key, without(item, value[key])]);
  return Object.fromEntries(rest.filter(([, item]) => item !== undefined));
}

function merged(own: unknown, value: unknown): unknown {
  if (!isObject(own) || !isObject(value)) return value;
  return {
    ...own,
    ...Object.fromEntries(Object.entries(value).map(([key, item]) => [key, merged(own[key], item)])),
  };
}

function takeOut(settings: Settings, entry: Entry): void {
  const found = valueAt(settings, entry.path);
  const isOurs = (item: unknown): boolean => contains(item, entry.value) || runsAlike(item, entry.value);
  if (entry.inList && Array.isArray(found)) found.splice(found.findIndex(isOurs), 1);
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
