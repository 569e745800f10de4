import { findHandoverFile, HANDOVER } from "@watchbill/shared/project/handover";
import type { Context, Queue, StoredText } from "@watchbill/storage";

/** A project's own handover: the one in its queue, else one in its checkout. */
export async function findHandover(
  { storage }: Context,
  queue: Queue | undefined,
  projectRoot: string | null | undefined,
): Promise<StoredText | undefined> {
  const own = queue?.text(HANDOVER);
  if ((await own?.read()) !== undefined) return own;
  const path = projectRoot ? findHandoverFile(projectRoot) : undefined;
  return path === undefined ? undefined : storage.textAt(path);
}
