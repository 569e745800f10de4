import { setTimeout as delay } from "node:timers/promises";
import { warn } from "@watchbill/shared/cli";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { mayInclude, type WatchOptions, watchFolders } from "@watchbill/shared/watch";
import { notFound } from "../refusal.ts";
import { type QueueFolder, rootPath } from "../store/layout.ts";
import { readEscalation } from "../store/read.ts";
import { clusterRulings } from "./cluster-rulings.ts";

/** How long a record may be missing or half written while someone replaces it, or its whole folder. */
const REPLACEMENT_TIME = 1000;

export interface WaitOptions extends Pick<WatchOptions, "timeout" | "signal"> {
  /** Called once, when the record is known to be open and its close cannot be missed. */
  onWaiting?: () => void;
}

/**
 * Blocks until a record or its cluster is closed, and returns it. After a timeout (in milliseconds) or an abort, returns
 * it as it was last seen, still open. Throws `not_found` or `vanished`. It writes nothing.
 */
export async function waitForAnswer(
  queue: QueueFolder,
  id: string,
  { timeout, signal, onWaiting }: WaitOptions = {},
): Promise<Escalation> {
  const path = rootPath(queue, id);
  let record: Escalation | undefined;
  let withClusterRuling: ((record: Escalation) => Escalation) | undefined;
  for await (const changes of watchFolders([queue.dir], { timeout, signal })) {
    if (!mayInclude(changes, path)) continue;
    const isFirstLook = record === undefined;
    record = record === undefined ? readEscalation(queue, id) : await readAgain(queue, id, record);
    if (record === undefined) break;
    withClusterRuling ??= clusterRulings(queue, record.timestamp);
    // This comes within a second of any change, by when a closer that lives has reached the members.
    if (changes === "everything") record = withClusterRuling(record);
    if (isClosed(record)) break;
    if (isFirstLook) onWaiting?.();
  }
  if (record === undefined) throw notFound(queue, id);
  return record;
}

async function readAgain(queue: QueueFolder, id: string, before: Escalation): Promise<Escalation> {
  // A queue that was emptied issues the id again, for someone else's question.
  const readSame = (): Escalation | undefined => {
    const record = readEscalation(queue, id);
    return record?.summary === before.summary && record.worktree === before.worktree ? record : undefined;
  };
  try {
    const record = readSame();
    if (record !== undefined) return record;
  } catch (error) {
    warn(`${messageOf(error)}; reading it again shortly`);
  }
  await delay(REPLACEMENT_TIME);
  const record = readSame();
  if (record !== undefined) return record;
  throw new WatchbillError("vanished", `escalation ${id} vanished from ${queue.dir} without an answer`, {
    hint: "Nobody can answer it now. Ask again.",
    fields: { id },
  });
}
