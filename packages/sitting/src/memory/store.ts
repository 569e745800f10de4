// The watcher's files lie in its queue's folder, which for a plain repository is in the fleet root.
import { join } from "node:path";
import { ensureQueue, type Queue } from "@watchbill/escalation-queue";
import { readText, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { findHandover } from "../gather/handover.ts";
import { MAX_STORE_BYTES } from "../ledger/store.ts";

export function readHandover(queue: Queue): { path: string; text: string } | undefined {
  const path = findHandover(queue.projectRoot ?? null, queue.dir);
  return path === undefined ? undefined : { path, text: readText(path) ?? "" };
}

export function writeHandover(queue: Queue, text: string): string {
  const path = join(queue.dir, "l2-handover.md");
  ensureQueue(queue);
  replaceFile(path, text);
  return path;
}

export async function rewriteDigest(queue: Queue, rewrite: (old: string) => string): Promise<string> {
  const path = join(queue.dir, "afk-digest.md");
  ensureQueue(queue);
  await withLock(`${path}.lock`, () => {
    const text = rewrite(readText(path, MAX_STORE_BYTES) ?? "");
    replaceFile(path, text, { underLock: true, maxBytes: MAX_STORE_BYTES });
  });
  return path;
}
