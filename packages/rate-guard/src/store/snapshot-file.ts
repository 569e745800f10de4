import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "@watchbill/shared/errors";
import { ensureFolder, readText, replaceFile, sweepTemporaryFiles } from "@watchbill/shared/files";
import type { JsonObject } from "@watchbill/shared/json";
import { MINUTE } from "@watchbill/shared/time";
import { fieldsIn } from "../snapshot.ts";
import { guardFolder, PRIVATE_FOLDER, snapshotPath } from "./paths.ts";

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
export function writeSnapshot(snapshot: JsonObject, stillWanted: () => boolean): void {
  ensureFolder(guardFolder(), PRIVATE_FOLDER);
  // Not withLock: the other writers of this file take the name's existence for the lock.
  const lock = join(guardFolder(), ".rate-limits.json.lock");
  const heldSince = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (heldSince !== undefined && Math.abs(Date.now() - heldSince) > MINUTE) {
    rmSync(lock, { recursive: true, force: true });
    sweepTemporaryFiles(guardFolder(), Date.now());
  }
  try {
    mkdirSync(lock);
  } catch (error) {
    if (codeOf(error) === "EEXIST") return;
    throw error;
  }
  try {
    if (stillWanted()) replaceFile(snapshotPath(), `${JSON.stringify(snapshot)}\n`);
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
