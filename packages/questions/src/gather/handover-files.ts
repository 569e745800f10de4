// The watcher's files lie in its queue's folder, which for a plain repository is in the fleet root.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensureQueue, MAIN_QUEUE, type Queue } from "@watchbill/escalations";
import { isDirectory, listFolder, readText, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { MAX_STORE_BYTES } from "../ledger/store.ts";

const HANDOVER = "l2-handover.md";

/** A project's own handover: beside its queue, else the last one by name in `plans/`. */
export function findHandover(projectRoot: string | null, queueDir: string | null): string | undefined {
  const beside = [
    queueDir && join(queueDir, HANDOVER),
    projectRoot && join(projectRoot, MAIN_QUEUE, HANDOVER),
  ];
  const current = beside.find((path) => path && existsSync(path));
  if (current || projectRoot === null) return current ?? undefined;
  const plans = join(projectRoot, "plans");
  const names = isDirectory(plans) ? listFolder(plans) : [];
  const last = names.findLast((name) => /^l2-watcher-handover-.*\.md$/.test(name));
  return last && join(plans, last);
}

export function readHandover(queue: Queue): { path: string; text: string } | undefined {
  const path = findHandover(queue.projectRoot ?? null, queue.dir);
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
