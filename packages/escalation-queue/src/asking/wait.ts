import { setTimeout as delay } from "node:timers/promises";
import { warn } from "@watchbill/shared/cli";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { mayInclude, type WatchOptions, watchFolders } from "@watchbill/shared/watch";
import { notFound } from "../refusal.ts";
import { type QueueFolder, rootPath } from "../store/layout.ts";
import { readEscalation } from "../store/read.ts";

/** How long a record may be missing or half written while someone replaces it, or its whole folder. */
const REPLACEMENT_TIME = 1000;

export interface WaitOptions extends Pick<WatchOptions, "timeout" | "signal"> {
  /** Called once, when the record is known to be open and its close cannot be missed. */
  onWaiting?: () => void;
}

/**
 * Blocks until a record is closed, and returns it. After a timeout (in milliseconds) or an abort, returns
 * it as it was last seen, still open. Throws `not_found` or `vanished`. It writes nothing.
 */
export async function waitForAnswer(
  queue: QueueFolder,
  id: string,
  { timeout, signal, onWaiting }: WaitOptions = {},
): Promise<Escalation> {
  const path = rootPath(queue, id);
  let record: Escalation | undefined;
  for await (const changes of watchFolders([queue.dir], { timeout, signal })) {
    if (record === undefined) {
      record = readEscalation(queue, id);
      if (record === undefined) break;
      if (!isClosed(record)) onWaiting?.();
    } else if (mayInclude(changes, path)) {
      record = await readAgain(queue, id);
    }
    if (isClosed(record)) break;
  }
  if (record === undefined) throw notFound(queue, id);
  return record;
}

async function readAgain(queue: QueueFolder, id: string): Promise<Escalation> {
  try {
    const record = readEscalation(queue, id);
    if (record !== undefined) return record;
  } catch (error) {
    warn(`${messageOf(error)}; reading it again shortly`);
  }
  await delay(REPLACEMENT_TIME);
  const record = readEscalation(queue, id);
  if (record !== undefined) return record;
  throw new WatchbillError("vanished", `escalation ${id} vanished from ${queue.dir} without an answer`, {
    hint: "Nobody can answer it now. Ask again.",
    fields: { id },
  });
}
