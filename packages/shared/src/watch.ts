// File events are fast but not dependable: the kernel drops them in a flood without Node saying so,
// they follow a folder that is moved away, and a user has only so many watches. So events give the
// speed, and a regular stat of each folder gives the guarantee.
import { FolderWatch, type OnPolling } from "./folder-watch.ts";
import { SECOND } from "./time.ts";

export { fileVersion } from "./folder-watch.ts";

const CHECK_INTERVAL = SECOND;
const LONGEST_CHECK_INTERVAL = 20 * SECOND;

/** Hundreds of waiters that each looked at everything every second would leave no time for the writers. */
function nextCheckAfter(lookBegan: number): number {
  const now = steadyNow();
  return now + Math.min(Math.max(CHECK_INTERVAL, 20 * (now - lookBegan)), LONGEST_CHECK_INTERVAL);
}

/** The paths that events named, in order, or `"everything"` when any file may have changed. */
export type Changes = ReadonlySet<string> | "everything";

export interface WatchOptions {
  /** Counted from the end of the first look. 0 gives only that look. Default: no limit. */
  timeout?: number;
  /** Ends the loop, without an error. */
  signal?: AbortSignal;
  /** Told once for each folder that exists but cannot be watched, and is polled instead. */
  onPolling?: OnPolling;
  /**
   * For a folder in which only some files matter, their paths. The kernel then need not wake us for the
   * others, which show only as `"everything"` a little later, and not at all if they are edited in place.
   */
  only?: (folder: string) => readonly string[] | undefined;
}

/**
 * Says when to look at the files directly inside some folders, which need not exist yet.
 *
 *     for await (const changes of watchFolders([folder], { timeout })) {
 *       if (mayInclude(changes, path) && isReady(path)) return;
 *     }
 *
 * The first value is `"everything"`, and comes once the watch is live, so nothing falls between a look
 * and the wait after it. A timeout ends with one more. What changes during a look is kept for the
 * next. A look may find nothing new. Leaving the loop frees the watch.
 */
export async function* watchFolders(
  folders: readonly string[],
  { timeout = Number.POSITIVE_INFINITY, signal, onPolling, only }: WatchOptions = {},
): AsyncGenerator<Changes, void> {
  let named = new Set<string>();
  let wake = (): void => {};
  const onAbort = (): void => wake();
  const onEvent = (path: string): void => {
    named.add(path);
    wake();
  };
  const watches = [...new Set(folders)].map(
    (folder) => new FolderWatch(folder, only?.(folder), onEvent, onPolling),
  );
  signal?.addEventListener("abort", onAbort);
  try {
    const began = steadyNow();
    for (const folder of watches) folder.rearmIfInDoubt();
    yield "everything";
    if (timeout === 0) return;
    const deadline = steadyNow() + timeout;
    let nextCheck = nextCheckAfter(began);
    while (!signal?.aborted) {
      const now = steadyNow();
      if (now >= deadline) return yield "everything";
      if (named.size > 0) {
        const batch = named;
        named = new Set();
        yield batch;
      }
      if (now >= nextCheck) {
        const lookBegan = steadyNow();
        if (watches.filter((folder) => folder.rearmIfInDoubt()).length > 0) yield "everything";
        nextCheck = nextCheckAfter(lookBegan);
      }
      if (named.size > 0 || signal?.aborted) continue;
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, Math.max(1, Math.ceil(Math.min(nextCheck, deadline) - steadyNow())));
      });
      clearTimeout(timer);
    }
  } finally {
    signal?.removeEventListener("abort", onAbort);
    for (const folder of watches) folder.close();
    // Node frees a watch only after the event that woke us, and Linux holds up the exit of a process
    // that still has one, often by 5 to 20 ms.
    await new Promise((resolve) => setImmediate(resolve));
  }
}

/** Whether `path`, spelt as its watched folder was, is worth reading again. */
export function mayInclude(changes: Changes, path: string): boolean {
  return changes === "everything" || changes.has(path);
}

/** Unlike the date, this cannot be set back. */
function steadyNow(): number {
  return process.uptime() * SECOND;
}
