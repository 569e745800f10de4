// Tells which files of a folder changed while we wrote to it, so that the folder need not be listed afterwards.
import { statfsSync, utimesSync, watch } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { currentVersion } from "./cache.ts";

export interface Writes {
  /** The folder's, at the end. */
  version: string | undefined;
  /** The JSON files that anyone changed. */
  names: string[];
  /** Whether any change that is not among them is sure to change the version. */
  isWhole: boolean;
}

/** Linux's ext4, XFS, Btrfs, ZFS, tmpfs and overlayfs, which report every change to a watch at once. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0x01021994, 0x794c7630];
/** Far fewer than the kernel queues before it drops any. */
const FEW_EVENTS = 1000;

/** Call what it gives to end the watch. That gives undefined if there is no telling. */
export function watchWrites(folder: string): () => Promise<Writes | undefined> {
  const events: string[] = [];
  try {
    const isLocal = LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type);
    const watcher = watch(folder, (_event, name) => events.push(name ?? ""));
    return async () => {
      const isStamped = isLocal && stampExactTime(folder);
      const version = currentVersion(folder);
      // Events are read between two turns of the loop.
      await nextTurn();
      await nextTurn();
      watcher.close();
      const names = events.filter((name) => name.endsWith(".json"));
      return { version, names, isWhole: isStamped && events.length < FEW_EVENTS };
    };
  } catch {
    return async () => undefined;
  }
}

/** The kernel's file times move in steps, so a change just after ours could leave the folder's as it is. */
function stampExactTime(folder: string): boolean {
  try {
    utimesSync(folder, new Date(), new Date());
    return true;
  } catch {
    return false;
  }
}
