// flock(2) as a direct call, which spares a verb the start of flock(1): a quarter of its time.
import { join } from "node:path";

/** The name that fs-ext-extra-prebuilt gives its addon for this Node. The build copies it beside the bundle. */
export const ADDON_FILE = `fs-ext-linux-${process.arch}-node-${Number.parseInt(process.versions.node, 10)}.0.0.node`;

const EXCLUSIVE_WITHOUT_WAITING = 2 | 4;

/** Locks a descriptor, or gives false if that would mean waiting. */
export type TryLock = (descriptor: number) => boolean;

/** Undefined if the folder has no addon that this Node can load. */
export function loadAddon(folder: string = import.meta.dirname): TryLock | undefined {
  const addon = { exports: {} as { flock: (descriptor: number, operation: number) => void } };
  try {
    process.dlopen(addon, join(folder, ADDON_FILE));
  } catch {
    return undefined;
  }
  return (descriptor) => {
    try {
      addon.exports.flock(descriptor, EXCLUSIVE_WITHOUT_WAITING);
      return true;
    } catch {
      // The caller goes on to wait for it, and so learns of any other cause.
      return false;
    }
  };
}
