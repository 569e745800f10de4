import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "@watchbill/shared/errors";
import { ensureFolder, readText, replaceFile } from "@watchbill/shared/files";
import type { JsonObject } from "@watchbill/shared/json";
import { MINUTE } from "@watchbill/shared/time";
import { fieldsIn } from "../snapshot.ts";
import { guardFolder, PRIVATE_FOLDER, snapshotPath } from "./paths.ts";

const STICKY = 0o1000;

/** Undefined if there is none. A broken one has no fields. */
export function readSnapshot(): JsonObject | undefined {
  try {
    const text = readText(snapshotPath());
    return text === undefined ? undefined : fieldsIn(text);
  } catch {
    return {};
  }
}

/**
 * Writes the snapshot if `stillWanted` agrees under the lock. The status line cannot wait, so a lock
 * that is taken means no write: its holder is storing a reading as new as this one.
 */
export async function writeSnapshot(snapshot: JsonObject, stillWanted: () => boolean): Promise<void> {
  const { withLock } = await import("@watchbill/shared/lock");
  ensureFolder(guardFolder(), PRIVATE_FOLDER);
  const write = (): void => {
    if (stillWanted()) replaceFile(snapshotPath(), `${JSON.stringify(snapshot)}\n`, { underLock: true });
  };
  try {
    await withLock(`${snapshotPath()}.watchbill.lock`, () => withSharedLock(write), { timeout: 0 });
  } catch (error) {
    if (codeOf(error) !== "lock_timeout") throw error;
  }
}

/**
 * The other writers of this file take a folder's existence for the lock, and a kill leaves that behind.
 * Ours are born with the sticky bit, so whoever holds our own lock knows such a one for a dead run's.
 */
function withSharedLock(work: () => void): void {
  const lock = join(guardFolder(), ".rate-limits.json.lock");
  const held = statSync(lock, { throwIfNoEntry: false });
  if (held && (held.mode & STICKY || Math.abs(Date.now() - held.mtimeMs) > MINUTE)) {
    rmSync(lock, { recursive: true, force: true });
  }
  try {
    mkdirSync(lock, STICKY | PRIVATE_FOLDER);
  } catch (error) {
    if (codeOf(error) === "EEXIST") return;
    throw error;
  }
  try {
    work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
