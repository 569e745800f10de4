import { withLock } from "@watchbill/shared/lock";
import { type Headline, isPending } from "@watchbill/shared/schemas/escalation";
import { notFound, notPending } from "../refusal.ts";
import { isUsableId, lockPath, type QueueFolder } from "./layout.ts";
import { type Entry, loadEntries } from "./rewrite.ts";

/** Runs `work` on a pending record, under its lock. Refuses one that is missing or closed. */
export async function withPending<T>(queue: QueueFolder, id: string, work: (entry: Entry) => T): Promise<T> {
  const load = (): Entry => {
    const [entry] = loadEntries(queue, [id]);
    if (entry === undefined) throw notFound(queue, id);
    if (!isPending(entry.record)) throw notPending(entry.record);
    return entry;
  };
  // Checked before locking as well, so that a mistyped id leaves no lock file behind.
  load();
  return withLock(lockPath(queue, id), () => work(load()));
}

/**
 * Runs `work` on the first of the candidates that is still pending once it is locked. Undefined if none
 * is: they were found by a scan, which locks nothing.
 */
export async function withFirstPending<T>(
  queue: QueueFolder,
  candidates: readonly Headline[],
  work: (entry: Entry) => T | Promise<T>,
): Promise<T | undefined> {
  for (const { id } of candidates.filter((candidate) => isUsableId(candidate.id))) {
    const result = await withLock(lockPath(queue, id), () => {
      const [entry] = loadEntries(queue, [id]);
      return entry !== undefined && isPending(entry.record) ? work(entry) : undefined;
    });
    if (result !== undefined) return result;
  }
  return undefined;
}
