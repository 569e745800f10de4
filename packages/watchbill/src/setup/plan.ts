// Every change to one client's folder is worked out before any is made. `setup` shows a plan and applies
// it, and to `doctor` a client is set up when its plan is empty.
import { existsSync, rmdirSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf, namingPath, WatchbillError } from "@watchbill/shared/errors";
import { hasEntries, readJson, removeFile, syncEarlierWrites } from "@watchbill/shared/files";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { type Additions, additionsSchema, applyEntries, type Entry, has } from "./entries.ts";
import { RECORD } from "./record.ts";
import { isScript, requireWritable, save } from "./save.ts";
import { cannotEdit, parseSettings, patchSettings, readExactly, type Settings } from "./settings-file.ts";

/** What setup has done in a client's folder. Paths are relative to that folder. */
const recordSchema = z.object({
  unattended: z.boolean(),
  files: z.array(z.string()),
  folders: z.array(z.string()),
  /** `blank` is the text of a file that had no settings, or null where there was no file. */
  settings: z.record(z.string(), z.extend(additionsSchema, { blank: z.nullish(z.string()) })),
});

type SetupRecord = z.output<typeof recordSchema>;

function readRecord(path: string): SetupRecord | undefined {
  try {
    const stored = readJson(path);
    return stored === undefined ? undefined : validate(recordSchema, stored, path);
  } catch (error) {
    throw new WatchbillError("bad_settings", namingPath(path, messageOf(error)), {
      hint: "Delete that file, then run `watchbill setup` again.",
    });
  }
}

export interface Change {
  path: string;
  /** Undefined deletes the file. */
  text: string | undefined;
  /** In a file of the user's: the entries that it gains and loses. Otherwise the whole file is ours. */
  entries?: { added: Entry[]; removed: Entry[] };
}

export class Plan {
  readonly folder: string;
  readonly changes: Change[] = [];
  /** Undefined if this client has not been set up. */
  readonly earlier: SetupRecord | undefined;
  readonly record: SetupRecord;
  readonly #wanted = new Set<string>();

  constructor(folder: string) {
    this.folder = folder;
    this.earlier = readRecord(join(folder, RECORD));
    this.record = structuredClone(this.earlier) ?? {
      unattended: false,
      files: [],
      folders: [],
      settings: {},
    };
  }

  /** Wants a file that is wholly ours. */
  write(name: string, text: string): void {
    const path = join(this.folder, name);
    const found = readExactly(path);
    this.#wanted.add(name);
    if (!this.record.files.includes(name)) {
      if (found !== undefined && found !== text) {
        throw new WatchbillError("not_ours", `${path} is in the way, and setup did not write it`, {
          hint: "Move it away, then run `watchbill setup` again.",
        });
      }
      this.record.files.push(name);
    }
    if (found !== text || (isScript(text) && (statSync(path).mode & 0o100) === 0)) this.#add({ path, text });
  }

  /** Wants these entries in a file of the user's. Returns what the file will hold. */
  edit(name: string, wanted: readonly Entry[]): Settings {
    const path = join(this.folder, name);
    const text = readExactly(path);
    const [before, after] = [parseSettings(path, text), parseSettings(path, text)];
    const blank = text === undefined ? null : /^[\s{}]*$/.test(text) ? text : undefined;
    const earlier = this.record.settings[name] ?? { entries: [], containers: [], blank };
    let additions: Additions;
    try {
      additions = applyEntries(after, wanted, earlier);
    } catch (error) {
      throw cannotEdit(path, messageOf(error));
    }
    this.#wanted.add(name);
    if (additions.entries.length > 0) this.record.settings[name] = { ...earlier, ...additions };
    if (isDeepStrictEqual(before, after)) return after;
    requireWritable(path);
    const patched = patchSettings(path, text ?? "", after);
    const isBlankAgain = earlier.blank !== undefined && /^[\s{}]*$/.test(patched);
    const added = wanted.filter((entry) => !has(before, entry));
    const removed = earlier.entries.filter((entry) => has(before, entry) && !has(after, entry));
    this.#add({
      path,
      text: isBlankAgain ? (earlier.blank ?? undefined) : patched,
      entries: { added, removed },
    });
    return after;
  }

  /** Plans to take out whatever an earlier run added and this one has not asked for. */
  dropTheRest(): void {
    const isDropped = (name: string): boolean => !this.#wanted.has(name);
    for (const name of Object.keys(this.record.settings).filter(isDropped)) this.edit(name, []);
    for (const path of this.record.files.filter(isDropped).map((name) => join(this.folder, name))) {
      if (existsSync(path)) this.#add({ path, text: undefined });
    }
  }

  #add(change: Change): void {
    this.changes.push(change);
    for (let folder = dirname(change.path); !existsSync(folder); folder = dirname(folder)) {
      this.record.folders = [...new Set([...this.record.folders, relative(this.folder, folder)])];
    }
  }

  /** The record is written first and deleted last, so that a run that is cut short can still be undone. */
  apply(isRemoval: boolean): void {
    const record = join(this.folder, RECORD);
    const text = `${JSON.stringify(this.record, null, 2)}\n`;
    if (!isRemoval && (this.changes.length > 0 || this.earlier === undefined)) save(record, text);
    for (const change of this.changes) save(change.path, change.text);
    // A run that was cut short may have done some of this, and not synced it.
    const names = [RECORD, ...this.record.files, ...Object.keys(this.record.settings)];
    for (const folder of new Set(names.map((name) => dirname(join(this.folder, name)))))
      syncEarlierWrites(folder);
    this.#removeEmptyFolders();
    if (isRemoval && removeFile(record)) this.#removeEmptyFolders();
  }

  #removeEmptyFolders(): void {
    const folders = this.record.folders.map((name) => join(this.folder, name));
    for (const folder of folders.sort().reverse()) {
      if (existsSync(folder) && !hasEntries(folder)) rmdirSync(folder);
      syncEarlierWrites(dirname(folder));
    }
  }
}
