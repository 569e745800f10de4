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
  readonly #files: readonly string[] | undefined;
  readonly #onEvent: (path: string) => void;
  #onPolling: OnPolling | undefined;
  #watchers: FSWatcher[] = [];
  #version: string | undefined;
  #inDoubt = true;

  /** While all of `files` exist, they are watched in the folder's place. */
  constructor(
    folder: string,
    files: readonly string[] | undefined,
    onEvent: (path: string) => void,
    onPolling: OnPolling | undefined,
  ) {
    this.#folder = folder;
    this.#files = files;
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
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #arm(): void {
    if (this.#files && this.#armFiles(this.#files)) return;
    try {
      this.#watch(this.#folder, (name) => name !== null && this.#onEvent(join(this.#folder, name)));
    } catch (error) {
      this.#inDoubt = true;
      if (codeOf(error) === "ENOENT") return;
      this.#onPolling?.(this.#folder, messageOf(error));
      this.#onPolling = undefined;
    }
  }

  #armFiles(files: readonly string[]): boolean {
    // A file's watch ends when the file is replaced. Any of them may change before the new ones are live.
    const onChange = (): void => {
      this.close();
      this.#arm();
      for (const path of files) this.#onEvent(path);
    };
    try {
      for (const path of files) this.#watch(path, onChange);
      return true;
    } catch {
      this.close();
      return false;
    }
  }

  #watch(path: string, onChange: (name: string | null) => void): void {
    const watcher = watch(path, (_kind, name) => {
      // Any event may be the last before an overflow.
      this.#inDoubt = true;
      onChange(name);
    });
    this.#watchers.push(
      watcher.on("error", () => {
        this.#inDoubt = true;
      }),
    );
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
