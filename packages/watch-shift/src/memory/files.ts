// The watcher's files lie in its queue's folder, which for a plain repository is in the fleet root.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensureQueue, type Queue } from "@watchbill/escalations";
import { readText, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { findHandoverFile, HANDOVER } from "@watchbill/shared/project/handover";

const MAX_STORE_BYTES = 256 * 1024 * 1024;

export function readHandover(queue: Queue): { path: string; text: string } | undefined {
  const own = join(queue.dir, HANDOVER);
  const path = existsSync(own) ? own : queue.projectRoot && findHandoverFile(queue.projectRoot);
  return path === undefined ? undefined : { path, text: readText(path) ?? "" };
}

export function writeHandover(queue: Queue, text: string): string {
  const path = join(queue.dir, HANDOVER);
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
