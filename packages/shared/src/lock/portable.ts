// The lock where there is no flock(1). proper-lockfile makes a folder, so it uses a name of its own.
import { closeSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { codeOf, WatchbillError } from "../errors.ts";
import { SECOND } from "../time.ts";
import { lockTimeout, openSidecar, type Release, stillNames } from "./sidecar.ts";

/** macOS takes flock(2) as it opens a file with this flag. Node does not name it. */
const O_EXLOCK = 0x20;
const STALE_AFTER = 10 * SECOND;

export async function acquirePortably(sidecars: readonly string[], timeout: number): Promise<Release> {
  const deadline = Date.now() + timeout;
  const steps = process.platform === "darwin" ? [tryKernelLock, tryFolderLock] : [tryFolderLock];
  const releases: Release[] = [];
  const releaseAll = async (): Promise<void> => {
    const results = await Promise.allSettled(releases.toReversed().map(async (release) => release()));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  };
  try {
    for (const path of sidecars) {
      for (const attempt of steps) {
        let release = await attempt(path);
        while (release === undefined) {
          if (Date.now() >= deadline) throw lockTimeout(path, timeout);
          await delay(5 + Math.random() * 20);
          release = await attempt(path);
        }
        releases.push(release);
      }
    }
  } catch (error) {
    await releaseAll();
    throw error;
  }
  return releaseAll;
}

async function tryKernelLock(path: string): Promise<Release | undefined> {
  try {
    const descriptor = openSidecar(path, O_EXLOCK);
    if (stillNames(path, descriptor)) return () => closeSync(descriptor);
    closeSync(descriptor);
  } catch (error) {
    if (codeOf(error) !== "EAGAIN") throw error;
  }
  return undefined;
}

async function tryFolderLock(path: string): Promise<Release | undefined> {
  let lost = false;
  try {
    const unlock = await lockfile.lock(path, {
      lockfilePath: `${path}.d`,
      realpath: false,
      stale: STALE_AFTER,
      onCompromised: (): void => {
        lost = true;
      },
    });
    return async () => {
      if (lost) throw new WatchbillError("lock_lost", `another process took over the lock ${path}`);
      await unlock();
    };
  } catch (error) {
    if (codeOf(error) === "ELOCKED") return undefined;
    throw error;
  }
}
