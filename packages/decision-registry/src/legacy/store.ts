import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@watchbill/shared/errors";
import {
  ensureFolder,
  listFolder,
  moveFile,
  readJson,
  readJsonForRewrite,
  readText,
  replaceFile,
  syncEarlierWrites,
} from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { type JsonObject, spacedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { type Decision, decisionSchema } from "@watchbill/shared/schemas/decision";
import { validate } from "@watchbill/shared/validate";

export interface StoredDecision {
  /** The file that was read, which a hand-edited `id` may no longer name. */
  path: string;
  decision: Decision;
}

export interface Unreadable {
  path: string;
  reason: string;
}

export interface Scan {
  /** In every state, in file name order. */
  decisions: StoredDecision[];
  unreadable: Unreadable[];
}

/** A record read under its lock. `fields` is what the file holds, known to us or not. */
export interface Held extends StoredDecision {
  fields: JsonObject;
}

export function decisionsFolder(root: string): string {
  return join(root, "decisions");
}

export function decisionPath(id: string, root: string): string {
  return join(decisionsFolder(root), `${id.replace(/[^\w.-]/gu, "-")}.json`);
}

export function hasFile(path: string): boolean {
  return existsSync(path);
}

/** The record in a file, or undefined if there is no such file. A corrupt one throws. */
export function readDecision(path: string): Decision | undefined {
  const value = readJson(path);
  return value === undefined ? undefined : validate(decisionSchema, value, path);
}

/** Every decision under a fleet root. It takes no lock, writes nothing and never throws. */
export function scanDecisions(root: string = fleetRoot()): Scan {
  const folder = decisionsFolder(root);
  const scan: Scan = { decisions: [], unreadable: [] };
  const attempt = (path: string, read: () => void): void => {
    try {
      read();
    } catch (error) {
      scan.unreadable.push({ path, reason: messageOf(error) });
    }
  };
  attempt(folder, () => {
    for (const name of listFolder(folder)) {
      if (!name.endsWith(".json")) continue;
      const path = `${folder}/${name}`;
      attempt(path, () => {
        const decision = readDecision(path);
        if (decision !== undefined) scan.decisions.push({ path, decision });
      });
    }
  });
  return scan;
}

export function readPriorities(root: string): string | undefined {
  return readText(join(root, "priorities.yaml"));
}

export function createRegistry(root: string): void {
  ensureFolder(decisionsFolder(root));
}

/** Makes durable what an interrupted run left, for a caller that will not write it again. */
export function syncDecisions(root: string): void {
  syncEarlierWrites(decisionsFolder(root));
}

export function withDecisionLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  return withLock(`${path}.lock`, work);
}

/** Like readDecision, for a caller that holds the lock and may save. */
export function readHeld(path: string): Held | undefined {
  const fields = readJsonForRewrite(path);
  if (fields === undefined) return undefined;
  return { path, decision: validate(decisionSchema, fields, path), fields: fields as JsonObject };
}

/** Saves a whole record. The caller holds its lock. */
export function saveDecision(path: string, decision: Decision): void {
  replaceFile(path, spacedJson(decision), { underLock: true });
}

/** Saves `changes`, and every other field exactly as it was read. The caller holds the lock. */
export function saveChanges({ path, decision, fields }: Held, changes: Partial<Decision>): Decision {
  saveDecision(path, { ...decision, ...fields, ...changes });
  return { ...decision, ...changes };
}

/**
 * Reads a record again under its lock, and saves what `change` makes of it. Gives undefined if the
 * file has gone or `change` declines.
 */
export function updateDecision(
  path: string,
  change: (current: Decision) => Partial<Decision> | undefined,
): Promise<Decision | undefined> {
  return withDecisionLock(path, () => {
    const held = readHeld(path);
    let changes: Partial<Decision> | undefined;
    try {
      changes = held && change(held.decision);
    } finally {
      // Declining or refusing tells the caller that the record stands as it is.
      if (changes === undefined) syncEarlierWrites(dirname(path));
    }
    return held && changes && saveChanges(held, changes);
  });
}

/** Moves a corrupt record to a name that no scan reads, and returns it. The caller holds the lock. */
export function setAside(path: string): string {
  for (let copy = 1; ; copy++) {
    const aside = `${path}.corrupt-${copy}`;
    if (hasFile(aside)) continue;
    moveFile(path, aside);
    return aside;
  }
}
