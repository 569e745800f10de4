// Who asked what, kept beside the records because those are shared with other tools:
//
//   .asks/<id>.open              an ask that nobody has collected, whatever else there is for that id
//   .asks/collected/<id>.json    a collected one
//   .asks/keys/<fingerprint>     the ids of the keyed asks with that fingerprint, one a line
import { existsSync, renameSync, statSync } from "node:fs";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import {
  discard,
  ensureFolder,
  listFolder,
  readJson,
  readText,
  removeFile,
  replaceFile,
  syncFolder,
} from "@watchbill/shared/files";
import { indentedJson, isJsonObject } from "@watchbill/shared/json";
import { checkoutStartedAt } from "@watchbill/shared/project/identity";
import { askSchema } from "@watchbill/shared/schemas/ask";
import { validate } from "@watchbill/shared/validate";
import { checkId, isUsableId } from "../../interface/ids.ts";
import type { StoredAsk } from "../../interface/queue.ts";
import { wasProjectRoot } from "../queues/moved.ts";
import { fileNameFor } from "../table.ts";
import type { QueueFolder } from "./layout.ts";

export const asksFolder = ({ dir }: QueueFolder): string => `${dir}/.asks`;
export const asksLockPath = (queue: QueueFolder): string => `${asksFolder(queue)}/lock`;

const collectedFolder = (queue: QueueFolder): string => `${asksFolder(queue)}/collected`;
const keysFolder = (queue: QueueFolder): string => `${asksFolder(queue)}/keys`;

export const foldersOfAsks = (queue: QueueFolder): string[] =>
  [asksFolder, collectedFolder, keysFolder].map((folderOf) => folderOf(queue));
const openPath = (queue: QueueFolder, id: string): string => `${asksFolder(queue)}/${checkId(id)}.open`;
const collectedPath = (queue: QueueFolder, id: string): string =>
  `${collectedFolder(queue)}/${checkId(id)}.json`;
/** Where the first release left a keyed ask once it was collected. */
const oldPath = (queue: QueueFolder, id: string): string => `${asksFolder(queue)}/${checkId(id)}.collected`;

function idsEndingIn(queue: QueueFolder, suffix: string): string[] {
  return listFolder(asksFolder(queue))
    .filter((name) => name.endsWith(suffix))
    .map((name) => name.slice(0, -suffix.length))
    .filter(isUsableId);
}

export function openAskIds(queue: QueueFolder): string[] {
  return idsEndingIn(queue, ".open");
}

export function openAsks(
  queue: QueueFolder,
  { ids, fingerprint }: { ids?: ReadonlySet<string>; fingerprint?: string } = {},
): StoredAsk[] {
  return openAskIds(queue)
    .filter((id) => ids?.has(id) ?? true)
    .flatMap((id) => readAskFile(queue, id, openPath(queue, id), fingerprint) ?? []);
}

/** From this many asks, listing their folder is quicker than looking for each in vain. */
const WORTH_LISTING = 20;

/** An ask moves only in the order of these places, so none can be missed. */
export function readAsks(queue: QueueFolder, ids: readonly string[]): StoredAsk[] {
  const listed = ids.length >= WORTH_LISTING ? new Set(listFolder(asksFolder(queue))) : undefined;
  const ifListed = (id: string, suffix: string): StoredAsk | undefined =>
    listed?.has(id + suffix) === false
      ? undefined
      : readAskFile(queue, id, `${asksFolder(queue)}/${id}${suffix}`);
  return ids
    .filter(isUsableId)
    .flatMap(
      (id) =>
        ifListed(id, ".open") ??
        ifListed(id, ".collected") ??
        readAskFile(queue, id, collectedPath(queue, id)) ??
        [],
    );
}

export function findAsks(queue: QueueFolder, fingerprints: readonly string[]): StoredAsk[] {
  const ids = new Set([
    ...openAskIds(queue),
    ...idsEndingIn(queue, ".collected"),
    ...fingerprints.flatMap((fingerprint) => idsWithKey(queue, fingerprint)),
  ]);
  return readAsks(queue, [...ids]).filter(
    ({ fingerprint, keyed, collected }) => fingerprints.includes(fingerprint) && (keyed || !collected),
  );
}

/** A damaged ask is named and skipped. A failing disk throws, or a retry would ask twice. */
function readAskFile(queue: QueueFolder, id: string, path: string, wanted?: string): StoredAsk | undefined {
  try {
    const stored = readJson(path);
    if (stored === undefined || (wanted !== undefined && isAnother(stored, wanted))) return undefined;
    return { ...validate(askSchema, upgraded(queue, stored, path), path), id };
  } catch (error) {
    if (codeOf(error) === "EIO") throw error;
    queue.fleet.warn(`cannot tell who asked ${id}: ${messageOf(error)}`);
    return undefined;
  }
}

/** Every `ask` looks through the open asks under the lock, so it checks only those that may be its own. */
function isAnother(stored: unknown, fingerprint: string): boolean {
  if (!isJsonObject(stored) || !isJsonObject(stored.asker)) return false;
  return typeof stored.asker.worktree_id === "string" && stored.fingerprint !== fingerprint;
}

/** The first release knew an asker only by the path of its worktree, and noted nothing on collection. */
function upgraded(queue: QueueFolder, stored: unknown, path: string): unknown {
  if (!isJsonObject(stored) || "asker" in stored) return stored;
  const unknown = { client: null, session: null, subagent: null, pid: null, branch: null };
  const collected = path.endsWith(".open") ? null : { at: stored.asked_at, by: "", as: "asker" };
  const worktree = wasProjectRoot(queue, `${stored.worktree}`) ? queue.projectRoot : stored.worktree;
  const worktree_id = worktree === queue.projectRoot && isOlderThanProject(queue, path) ? "replaced" : null;
  const asker = { ...unknown, host: "", worktree, worktree_id };
  return { ...stored, asker, collected };
}

/** Such a file was written for another repository, which had this project's path before it. */
function isOlderThanProject({ projectRoot }: QueueFolder, path: string): boolean {
  const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY;
  return projectRoot !== undefined && writtenAt < (checkoutStartedAt(projectRoot) ?? 0);
}

export function saveAsks(queue: QueueFolder, asks: readonly StoredAsk[]): void {
  if (asks.length === 0) return;
  indexKeys(queue, asks);
  const collected = asks.filter((ask) => ask.collected);
  ensureFolder(collected.length > 0 ? collectedFolder(queue) : asksFolder(queue));
  for (const { id, ...ask } of asks) {
    const path = ask.collected ? collectedPath(queue, id) : openPath(queue, id);
    replaceFile(path, indentedJson(ask), { underLock: true, batch: true });
  }
  if (collected.length > 0) syncFolder(collectedFolder(queue));
  for (const { id } of collected) {
    for (const path of [oldPath(queue, id), openPath(queue, id)]) removeFile(path, { batch: true });
  }
  syncFolder(asksFolder(queue));
}

export function removeAsks(queue: QueueFolder, ids: readonly string[]): void {
  for (const id of ids) {
    for (const path of [collectedPath(queue, id), oldPath(queue, id), openPath(queue, id)]) removeFile(path);
  }
}

/** For asks that each had a key of their own. */
export function removeKeys(queue: QueueFolder, ids: readonly string[]): void {
  for (const { fingerprint } of readAsks(queue, ids))
    removeFile(`${keysFolder(queue)}/${fileNameFor(fingerprint)}`);
}

/** Moves the first release's collected asks out from among the open ones. It needs the asks' lock. */
export function moveOldAsks(queue: QueueFolder): void {
  const asks = idsEndingIn(queue, ".collected").flatMap(
    (id) => readAskFile(queue, id, oldPath(queue, id)) ?? [],
  );
  if (asks.length === 0) return;
  indexKeys(queue, asks);
  ensureFolder(collectedFolder(queue));
  for (const { id } of asks) {
    if (existsSync(collectedPath(queue, id))) discard(oldPath(queue, id));
    else renameSync(oldPath(queue, id), collectedPath(queue, id));
  }
  syncFolder(collectedFolder(queue));
  syncFolder(asksFolder(queue));
}

function idsWithKey(queue: QueueFolder, fingerprint: string): string[] {
  return readText(`${keysFolder(queue)}/${fileNameFor(fingerprint)}`)?.match(/.+/g) ?? [];
}

function indexKeys(queue: QueueFolder, asks: readonly StoredAsk[]): void {
  const keyed = asks.filter((ask) => ask.keyed);
  if (keyed.length === 0) return;
  ensureFolder(keysFolder(queue));
  for (const { id, fingerprint } of keyed) {
    const ids = idsWithKey(queue, fingerprint);
    if (ids.includes(id)) continue;
    const path = `${keysFolder(queue)}/${fileNameFor(fingerprint)}`;
    replaceFile(path, [...ids, id].join("\n"), { underLock: true, batch: true });
  }
  syncFolder(keysFolder(queue));
}
