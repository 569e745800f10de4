import { type Changes, mayInclude, type Topic, type WatchOptions } from "../../interface/changes.ts";
import type { Storage } from "../../interface/storage.ts";
import type { Connection } from "../client/connection.ts";
import { isDatabaseId } from "../queue/names.ts";
import { hearChanges } from "./sharing.ts";

const LONGEST_TIMER = 2 ** 31 - 1;

export interface Watched {
  url: string;
  /** This host's folder for the database. */
  folder: string;
  connection: Connection;
  files: Storage;
}

/** The changes to topics in the database and in files, as one stream. */
export async function* watchTopics(
  { url, folder, connection, files }: Watched,
  topics: readonly Topic[],
  { timeout = Number.POSITIVE_INFINITY, signal, onPolling }: WatchOptions = {},
): AsyncGenerator<Changes> {
  if (timeout === 0) return yield "everything";
  const stored = topics.filter(({ source }) => isDatabaseId(source));
  const inFiles = topics.filter((topic) => !stored.includes(topic));
  const ended = new AbortController();
  const starting = new Set(["database", ...(inFiles.length > 0 ? ["files"] : [])]);
  let pending: Changes = [];
  let failuresSeen = connection.failures;
  let wake = (): void => {};
  const note = (source: string, changes: Changes): void => {
    pending = pending === "everything" || changes === "everything" ? "everything" : [...pending, ...changes];
    if (starting.delete(source) || changes.length > 0) wake();
  };
  const sleep = async (duration: number): Promise<void> => {
    const timer = setTimeout(() => wake(), Math.min(duration, LONGEST_TIMER));
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
    clearTimeout(timer);
  };

  const onAbort = (): void => wake();
  signal?.addEventListener("abort", onAbort);
  const hearing = hearChanges(
    url,
    folder,
    ({ cursor, changes }) => {
      // A look that failed is owed another, now that the database answers.
      if (changes === "everything" || (cursor && connection.failures > failuresSeen))
        note("database", "everything");
      else
        note(
          "database",
          changes.filter((change) => stored.some((topic) => mayInclude([change], topic))),
        );
    },
    ended.signal,
  );
  const watching = (async (): Promise<void> => {
    if (inFiles.length === 0) return;
    for await (const changes of files.changes(inFiles, { signal: ended.signal, onPolling }))
      note("files", changes);
  })();
  try {
    while (starting.size > 0 && !signal?.aborted) await sleep(LONGEST_TIMER);
    pending = "everything";
    let deadline: number | undefined;
    do {
      if (pending.length === 0) await sleep((deadline ?? 0) - performance.now());
      else {
        const batch: Changes = pending;
        [pending, failuresSeen] = [[], connection.failures];
        yield batch;
      }
      deadline ??= performance.now() + timeout;
    } while (!signal?.aborted && performance.now() < deadline);
    if (!signal?.aborted) yield "everything";
  } finally {
    signal?.removeEventListener("abort", onAbort);
    ended.abort();
    await Promise.all([hearing, watching]);
  }
}
