// Closed questions: those in the archive, and the headlines that `prune` keeps in `.history/<day>.json`.
import { basename } from "node:path";
import { ensureFolder, listFolder, replaceFile } from "@watchbill/shared/files";
import { type ClosedHeadline, closedHeadlineSchema, isClosed } from "@watchbill/shared/schemas/escalation";
import { formatDate, parseTimestamp } from "@watchbill/shared/time";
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

const historyFolder = ({ dir }: QueueFolder): string => `${dir}/.history`;

export function closedSince(queue: QueueFolder, since: number): Found<PastQuestion> {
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
  const inFolder = (folder: string): PastQuestion[] =>
    withAnswers(scanFiles(folder, recordNames(folder), readClosed, { records: [], unreadable }).records);
  const inFile = (path: string): PastQuestion[] => withAnswers(orNamed(path, () => readKept(path)) ?? []);

  const cache = new FolderCache<PastQuestion>(cachePath(queue.fleet.root, "history", queue.dir));
  const cached = (path: string, read: (path: string) => PastQuestion[]): PastQuestion[] => {
    const faults = unreadable.length;
    return cache.rows(
      path,
      () => read(path),
      () => unreadable.length === faults,
    );
  };
  const firstDay = formatDate(since);
  const past = [
    ...inFolder(queue.dir),
    ...archiveFolders(queue, since).flatMap((folder) => cached(folder, inFolder)),
    ...listFolder(historyFolder(queue))
      .filter((name) => name >= firstDay && name.endsWith(".json"))
      .flatMap((name) => cached(`${historyFolder(queue)}/${name}`, inFile)),
  ];
  cache.save();
  // A record that is on the move may be met twice.
  const once = new Map(past.map((one) => [`${one.record.id} ${one.record.timestamp}`, one]));
  const isRecent = ({ record }: PastQuestion): boolean =>
    (parseTimestamp(record.resolved_at) ?? since) >= since;
  return { records: since > 0 ? [...once.values()].filter(isRecent) : [...once.values()], unreadable };
}

/** Keeps the headlines of one date folder's records, before their files are deleted. It needs the queue's lock. */
export function keepHeadlines(queue: QueueFolder, folder: string, ids: readonly string[]): void {
  const path = `${historyFolder(queue)}/${basename(folder)}.json`;
  const names = ids.map((id) => `${id}.json`);
  const headlines = [...readKept(path), ...scanFiles(folder, names, readClosed).records];
  const once = new Map(headlines.map((record) => [record.id, record]));
  ensureFolder(historyFolder(queue));
  replaceFile(path, JSON.stringify([...once.values()]), { underLock: true, maxBytes: MAX_STORE_BYTES });
}

function readClosed(path: string): ClosedHeadline | undefined {
  const record = readChecked(closedHeadlineSchema, path);
  return record && isClosed(record) ? record : undefined;
}

function readKept(path: string): ClosedHeadline[] {
  return readChecked(z.array(closedHeadlineSchema), path, MAX_STORE_BYTES) ?? [];
}
