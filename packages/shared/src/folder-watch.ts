import { type FSWatcher, type Stats, statSync, watch } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf } from "./errors.ts";
import { SECOND } from "./time.ts";

/** Two changes this close together may leave a folder with the same time. */
const COARSEST_FILE_TIME = 2 * SECOND;

export type OnPolling = (folder: string, reason: string) => void;

/** The kernel's watch on one folder, and whether it can still be trusted. Used through watchFolders. */
export class FolderWatch {
  readonly #folder: string;
  readonly #onEvent: (path: string) => void;
  #onPolling: OnPolling | undefined;
  #watcher: FSWatcher | undefined;
  #version: string | undefined;
  #inDoubt = true;

  constructor(folder: string, onEvent: (path: string) => void, onPolling: OnPolling | undefined) {
    this.#folder = folder;
    this.#onEvent = onEvent;
    this.#onPolling = onPolling;
  }

  /** Starts a new watch if the old one may have missed something, and says whether it did. */
  rearmIfInDoubt(): boolean {
    const stats = statIfPossible(this.#folder);
    const version = stats && versionOf(stats);
    if (version === this.#version && !this.#inDoubt) return false;
    this.#version = version;
    this.#inDoubt = stats !== undefined && Math.abs(Date.now() - stats.ctimeMs) < COARSEST_FILE_TIME;
    // The inode number cannot tell us to keep the old watch: a new folder often reuses it.
    this.close();
    if (stats !== undefined) this.#arm();
    return true;
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  #arm(): void {
    try {
      this.#watcher = watch(this.#folder, (_kind, name) => {
        // Any event may be the last before an overflow.
        this.#inDoubt = true;
        if (name !== null) this.#onEvent(join(this.#folder, name));
      }).on("error", () => {
        this.#inDoubt = true;
      });
    } catch (error) {
      this.#inDoubt = true;
      if (codeOf(error) === "ENOENT") return;
      this.#onPolling?.(this.#folder, messageOf(error));
      this.#onPolling = undefined;
    }
  }
}

/** Text that differs once a file has been written or replaced. Undefined if it cannot be examined. */
export function fileVersion(path: string): string | undefined {
  const stats = statIfPossible(path);
  return stats && versionOf(stats);
}

function versionOf({ dev, ino, size, ctimeMs }: Stats): string {
  return `${dev}:${ino}:${size}:${ctimeMs}`;
}

function statIfPossible(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
