import { constants, fstatSync, openSync, statSync } from "node:fs";
import { WatchbillError } from "../errors.ts";
import { takeFolderOwner } from "../files/owner.ts";
import { SECOND } from "../time.ts";

export type Release = () => void | Promise<void>;

/** Takes every lock in order, or none. */
export type Acquire = (sidecars: readonly string[], timeout: number) => Promise<Release>;

export function openSidecar(path: string, extraFlags: number = 0): number {
  // Read-only is enough to lock, and works on a sidecar that another user created.
  const descriptor = openSync(
    path,
    constants.O_RDONLY | constants.O_CREAT | constants.O_NONBLOCK | extraFlags,
    0o644,
  );
  takeFolderOwner(path);
  return descriptor;
}

/** A holder may unlink its sidecar, and a lock on the unlinked file excludes no one. */
export function stillNames(path: string, descriptor: number): boolean {
  const named = statSync(path, { throwIfNoEntry: false, bigint: true });
  const held = fstatSync(descriptor, { bigint: true });
  return named?.ino === held.ino && named.dev === held.dev;
}

export function lockTimeout(path: string, timeout: number): WatchbillError {
  return new WatchbillError(
    "lock_timeout",
    `gave up after ${timeout / SECOND} s waiting for the lock ${path}`,
    {
      hint: "Another process holds it and may be stopped or stuck. Try again, or end that process.",
    },
  );
}
