// Hundreds of processes on one host may wake at once, and a server takes about a hundred connections.
// So a waiter connects only while it holds one of a few lock files.
import { statSync, writeFileSync } from "node:fs";
import { codeOf } from "@watchbill/shared/errors";
import { ensureFolder } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { SECOND } from "@watchbill/shared/time";

/** With the listener's, and a few for processes that need a second one, a host has at most ten. */
const SLOTS = 6;
/** A holder may be stopped, so each wait is for another slot. Each costs two processes. After the last, we go without. */
const WAITS = [5, 60, 240].map((seconds) => seconds * SECOND);

export interface Slot {
  release: () => void;
  /** While we waited, the process before us found the database unreachable. */
  isKnownDown: boolean;
  reportDown: () => void;
}

export async function takeSlot(folder: string): Promise<Slot> {
  const marker = `${folder}/unreachable`;
  const since = Date.now();
  const isKnownDown = (): boolean => (statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0) > since;
  const reportDown = (): void => writeFileSync(marker, "");
  const first = Math.floor(Math.random() * SLOTS);
  for (const [attempt, timeout] of WAITS.entries()) {
    try {
      ensureFolder(folder, 0o700);
      const release = await hold(`${folder}/slot-${(first + attempt) % SLOTS}.lock`, timeout);
      return { release, isKnownDown: isKnownDown(), reportDown };
    } catch (error) {
      // A fleet root that cannot be written to is no reason not to ask.
      if (codeOf(error) !== "lock_timeout") break;
      if (isKnownDown()) return { ...NO_SLOT, isKnownDown: true };
    }
  }
  return NO_SLOT;
}

const NO_SLOT: Slot = { release: (): void => {}, isKnownDown: false, reportDown: (): void => {} };

function hold(path: string, timeout: number): Promise<() => void> {
  return new Promise((held, failed) => {
    withLock(path, () => new Promise<void>(held), { timeout }).catch(failed);
  });
}
