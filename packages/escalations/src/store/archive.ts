import { existsSync, lstatSync, readdirSync } from "node:fs";
import { unlessMissing } from "@watchbill/shared/errors";
import { listFolder } from "@watchbill/shared/files";
import { archivePath, type QueueFolder } from "./layout.ts";

/** The archive's date folders, oldest first. */
export function archiveFolders(queue: QueueFolder): string[] {
  return subfolders(archivePath(queue), listFolder(archivePath(queue)));
}

/** Looks for one id in each date folder, newest first, without listing any of them. */
export function probeArchive(folders: readonly string[], id: string): string | undefined {
  return folders.map((folder) => `${folder}/${id}.json`).findLast((path) => existsSync(path));
}

/** Calls `visit` for each JSON file at any depth of the archive, older folders first. */
export function walkArchive(queue: QueueFolder, visit: (folder: string, name: string) => void): void {
  const walk = (folder: string): void => {
    const others: string[] = [];
    // Names are neither sorted nor examined one by one: there may be a hundred thousand.
    for (const name of unlessMissing(() => readdirSync(folder)) ?? []) {
      if (name.endsWith(".json")) visit(folder, name);
      else others.push(name);
    }
    for (const subfolder of subfolders(folder, others.sort())) walk(subfolder);
  };
  walk(archivePath(queue));
}

function subfolders(folder: string, names: readonly string[]): string[] {
  return names
    .map((name) => `${folder}/${name}`)
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory());
}
