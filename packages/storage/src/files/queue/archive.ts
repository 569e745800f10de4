import { type Dirent, existsSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import { unlessMissing } from "@watchbill/shared/errors";
import { listFolder } from "@watchbill/shared/files";
import { formatDate } from "@watchbill/shared/time";
import { cachePath, FolderCache } from "../cache.ts";
import { archivePath, type QueueFolder } from "./layout.ts";

const entriesOf = (folder: string): Dirent[] =>
  unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/** The archive's date folders, oldest first. With `since`, only those from that day on. */
export function archiveFolders(queue: QueueFolder, since: number = 0): string[] {
  const firstDay = formatDate(since);
  return entriesOf(archivePath(queue))
    .filter((entry) => entry.isDirectory() && (since === 0 || entry.name >= firstDay))
    .map(({ name }) => `${archivePath(queue)}/${name}`)
    .sort();
}

/** The newest archived path of each id that has one. */
export function findInArchive(queue: QueueFolder, ids: readonly string[]): Map<string, string> {
  const paths = new Map<string, string>();
  if (ids.length === 0) return paths;
  // Most records that are looked for have only just been closed.
  const newest = `${archivePath(queue)}/${listFolder(archivePath(queue)).at(-1)}`;
  const wanted = new Set<string>();
  for (const id of ids) {
    if (existsSync(`${newest}/${id}.json`)) paths.set(id, `${newest}/${id}.json`);
    else wanted.add(`${id}.json`);
  }
  if (wanted.size === 0) return paths;
  walkArchive(queue, (folder, name) => {
    if (wanted.has(name)) paths.set(basename(name, ".json"), `${folder}/${name}`);
  });
  return paths;
}

/** Calls `visit` for each JSON file at any depth, older folders first. It lists only folders that have changed. */
export function walkArchive(queue: QueueFolder, visit: (folder: string, name: string) => void): void {
  const cache = new FolderCache<string>(cachePath(queue.fleet.root, "archive", queue.dir));
  const walk = (folder: string): void => {
    const subfolders: string[] = [];
    for (const name of cache.rows(folder, () => list(folder))) {
      if (name.endsWith(".json")) visit(folder, name);
      else subfolders.push(`${folder}/${name}`);
    }
    subfolders.sort().forEach(walk);
  };
  walk(archivePath(queue));
  cache.save();
}

function list(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.name.endsWith(".json") || entry.isDirectory())
    .map(({ name }) => name);
}
