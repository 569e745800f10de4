// Closed questions: those in the archive, and the headlines that `prune` keeps in `.history.json`.
import { statSync } from "node:fs";
import { replaceFile } from "@watchbill/shared/files";
import { type ClosedHeadline, closedHeadlineSchema, isClosed } from "@watchbill/shared/schemas/escalation";
import { DAY, parseTimestamp } from "@watchbill/shared/time";
import * as z from "zod/mini";
import type { PastQuestion } from "../../interface/queue.ts";
import { type Found, type Unreadable, unreadableAt } from "../../interface/results.ts";
import { cachePath, FolderCache } from "../cache.ts";
import { readChecked } from "../json-file.ts";
import { MAX_STORE_BYTES } from "../limits.ts";
import { scanFiles } from "../scan.ts";
import { readAnswer } from "./answers.ts";
import { archiveFolders } from "./archive.ts";
import type { QueueFolder } from "./layout.ts";
import { recordNames } from "./read.ts";

export const KEPT_HISTORY = ".history.json";

const keptPath = ({ dir }: QueueFolder): string => `${dir}/${KEPT_HISTORY}`;

/** A brief reads only the last days, and must not have to parse the cache of all of them. */
export const historyCachePaths = ({ fleet, dir }: QueueFolder): { whole: string; recent: string } => ({
  whole: cachePath(fleet.root, "history", dir),
  recent: cachePath(fleet.root, "recent", dir),
});

export function closedSince(
  queue: QueueFolder,
  since: number,
  pending?: ReadonlySet<string>,
): Found<PastQuestion> {
  const unreadable: Unreadable[] = [];
  const orNamed = <Value>(path: string, read: () => Value): Value | undefined => {
    try {
      return read();
    } catch (error) {
      unreadable.push(unreadableAt(path, error));
      return undefined;
    }
  };
  const withAnswers = (records: readonly ClosedHeadline[]): PastQuestion[] =>
    records.map((record) => {
      const answer = orNamed(queue.dir, () => readAnswer(queue, record.id));
      return { record, answer: answer?.asked_at === record.timestamp ? answer : undefined };
    });
  const inFolder = (folder: string, names: string[] = recordNames(folder)): PastQuestion[] =>
    withAnswers(scanFiles(folder, names, readClosed, { records: [], unreadable }).records);
  const inFile = (path: string): PastQuestion[] => withAnswers(orNamed(path, () => readKept(path)) ?? []);

  const cache = new FolderCache<PastQuestion>(historyCachePaths(queue)[since > 0 ? "recent" : "whole"]);
  const cached = (path: string, read: (path: string) => PastQuestion[]): PastQuestion[] => {
    const faults = unreadable.length;
    return cache.rows(
      path,
      () => read(path),
      () => unreadable.length === faults,
    );
  };
  const past = [
    ...inFolder(
      queue.dir,
      recordNames(queue.dir).filter((name) => !pending?.has(name.slice(0, -".json".length))),
    ),
    ...archiveFolders(queue, since).flatMap((folder) => cached(folder, inFolder)),
    ...(wasWrittenSince(keptPath(queue), since) ? cached(keptPath(queue), inFile) : []),
  ];
  cache.save();
  // A record that is on the move may be met twice.
  const once = new Map(past.map((one) => [identityOf(one.record), one]));
  const isRecent = ({ record }: PastQuestion): boolean =>
    (parseTimestamp(record.resolved_at) ?? since) >= since;
  return { records: since > 0 ? [...once.values()].filter(isRecent) : [...once.values()], unreadable };
}

/** Keeps the headlines of records whose files are about to be deleted. It needs the queue's lock. */
export function keepHeadlines(queue: QueueFolder, doomed: readonly { id: string; folder: string }[]): void {
  if (doomed.length === 0) return;
  const added = doomed.flatMap(({ id, folder }) => scanFiles(folder, [`${id}.json`], readClosed).records);
  const once = new Map(
    [...readKept(keptPath(queue)), ...added].map((record) => [identityOf(record), record]),
  );
  replaceFile(keptPath(queue), JSON.stringify([...once.values()]), {
    underLock: true,
    maxBytes: MAX_STORE_BYTES,
  });
}

/** A file holds nothing that was closed after it was written. The day allows for another host's clock. */
function wasWrittenSince(path: string, since: number): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) + DAY >= since;
}

const identityOf = ({ id, timestamp }: ClosedHeadline): string => `${id} ${timestamp}`;

function readClosed(path: string): ClosedHeadline | undefined {
  const record = readChecked(closedHeadlineSchema, path);
  return record && isClosed(record) ? record : undefined;
}

function readKept(path: string): ClosedHeadline[] {
  return readChecked(z.array(closedHeadlineSchema), path, MAX_STORE_BYTES) ?? [];
}
