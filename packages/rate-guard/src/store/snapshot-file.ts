import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "@watchbill/shared/errors";
import { ensureFolder, readText, replaceFile } from "@watchbill/shared/files";
import type { JsonObject } from "@watchbill/shared/json";
import { MINUTE, SECOND } from "@watchbill/shared/time";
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

/** The caller holds the lock. */
export function writeSnapshot(snapshot: JsonObject): void {
  replaceFile(snapshotPath(), `${JSON.stringify(snapshot)}\n`, { underLock: true });
}

/** The status line cannot wait long, so a lock that stays taken means that `write` is skipped. */
export async function withSnapshotLock(write: () => void): Promise<void> {
  const { withLock } = await import("@watchbill/shared/lock");
  ensureFolder(guardFolder(), PRIVATE_FOLDER);
  try {
    await withLock(`${snapshotPath()}.watchbill.lock`, () => withSharedLock(write), { timeout: 2 * SECOND });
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
