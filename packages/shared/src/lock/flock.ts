// flock(2). An addon takes the free locks, and flock(1) does the waiting, or all of it under a Node that has
// no addon. A lock belongs to the open file, so flock(1) locks a descriptor that we lend it until we close ours.
// BusyBox's and toybox's have no `-w`, so we time the wait ourselves.
import { closeSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, WatchbillError } from "../errors.ts";
import { loadAddon, type TryLock } from "./addon.ts";
import { lockTimeout, openSidecar, type Release, stillNames } from "./sidecar.ts";

const FIRST_LENT = 3;
const BATCH_SIZE = 200;
const MOST_ROUNDS = 5;
const LONGEST_TIMER = 2 ** 31 - 1;

// One shell starts flock(1) several times faster than we can. Its exit code is how many it locked.
const LOCK_EACH = `n=0; while [ $n -lt $1 ] && flock -n $((n + ${FIRST_LENT})); do n=$((n + 1)); done; exit $n`;

// Loading it is half of what a lock costs, and many verbs that import this take none.
const childProcess = (): typeof import("node:child_process") =>
  process.getBuiltinModule("node:child_process");

// Timers run with almost no PATH.
const helperEnvironment = (): NodeJS.ProcessEnv => ({ PATH: `${process.env.PATH || "/bin"}:/usr/bin:/bin` });

export async function acquireWithFlock(sidecars: readonly string[], timeout: number): Promise<Release> {
  const deadline = Date.now() + timeout;
  const held: number[] = [];
  const release = (): void => closeAll(held);
  try {
    while (held.length < sidecars.length) {
      const next = sidecars.slice(held.length, held.length + BATCH_SIZE);
      const taken = takeFree(next);
      held.push(...taken);
      const contended = next[taken.length];
      if (contended !== undefined) held.push(await waitWhileBusy(contended, deadline, timeout));
    }
  } catch (error) {
    release();
    throw error;
  }
  return release;
}

/** Locks the sidecars up to the first that would mean waiting. */
function takeFree(sidecars: readonly string[]): number[] {
  const opened: number[] = [];
  let kept = 0;
  try {
    for (const path of sidecars) opened.push(openSidecar(path));
    const locked = opened.slice(0, lockWithoutWaiting(opened));
    const replaced = locked.findIndex((descriptor, index) => !stillNames(sidecars[index] ?? "", descriptor));
    kept = replaced === -1 ? locked.length : replaced;
    return opened.slice(0, kept);
  } finally {
    closeAll(opened.slice(kept));
  }
}

let addon: { tryLock: TryLock | undefined } | undefined;

/** How many of the descriptors it locked, from the first. */
function lockWithoutWaiting(descriptors: readonly number[]): number {
  addon ??= { tryLock: loadAddon() };
  const { tryLock } = addon;
  if (tryLock === undefined) return lockWithHelper(descriptors);
  const contended = descriptors.findIndex((descriptor) => !tryLock(descriptor));
  return contended === -1 ? descriptors.length : contended;
}

function lockWithHelper(descriptors: readonly number[]): number {
  const run = (program: string, ...args: string[]): number | null =>
    childProcess().spawnSync(program, args, {
      stdio: ["ignore", "ignore", "ignore", ...descriptors],
      env: helperEnvironment(),
    }).status;
  if (descriptors.length === 1) return run("flock", "-n", `${FIRST_LENT}`) === 0 ? 1 : 0;
  return run("sh", "-c", LOCK_EACH, "sh", `${descriptors.length}`) ?? 0;
}

/** The timeout is for a holder that is stuck. While the lock's folder keeps changing, the line is moving. */
async function waitWhileBusy(path: string, deadline: number, timeout: number): Promise<number> {
  for (let round = 1; ; round++) {
    try {
      return await waitFor(path, round === 1 ? deadline : Date.now() + timeout, timeout);
    } catch (error) {
      if (codeOf(error) !== "lock_timeout" || round === MOST_ROUNDS) throw error;
      if (Date.now() - statSync(dirname(path)).mtimeMs >= timeout / 2) throw error;
    }
  }
}

async function waitFor(path: string, deadline: number, timeout: number): Promise<number> {
  for (;;) {
    const descriptor = openSidecar(path);
    let kept = false;
    try {
      const locked = await lockWithin(descriptor, Math.max(1, Math.ceil(deadline - Date.now())), path);
      kept = locked && stillNames(path, descriptor);
      if (kept) return descriptor;
      if (!locked || Date.now() > deadline) throw lockTimeout(path, timeout);
    } finally {
      if (!kept) closeSync(descriptor);
    }
  }
}

// The waiting child gets this one descriptor: if we are killed, it must not keep our other locks alive.
function lockWithin(descriptor: number, wait: number, path: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const fail = (reason: string): void =>
      reject(
        new WatchbillError("lock_failed", `cannot lock ${path}: ${reason}`, {
          hint: "Locking needs flock(1), from util-linux, BusyBox or toybox, and a file system that supports it.",
        }),
      );
    const waiter = childProcess().spawn("flock", [`${FIRST_LENT}`], {
      stdio: ["ignore", "ignore", "ignore", descriptor],
      env: helperEnvironment(),
    });
    const timer = setTimeout(() => waiter.kill("SIGKILL"), Math.min(wait, LONGEST_TIMER)).unref();
    waiter
      .on("error", (error) => fail(error.message))
      .on("exit", (status, signal) => {
        clearTimeout(timer);
        if (status === 0 || waiter.killed) resolve(status === 0);
        else fail(`flock ended with ${signal ?? `exit code ${status}`}`);
      });
  });
}

function closeAll(descriptors: readonly number[]): void {
  for (const descriptor of descriptors) closeSync(descriptor);
}
