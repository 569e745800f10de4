import { basename } from "node:path";
import { clipToBytes, MAX_MESSAGE_BYTES, type Push } from "@watchbill/push/ntfy/message";
import { sendPush } from "@watchbill/push/ntfy/publish";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { readSettings } from "@watchbill/shared/settings";
import { oneLine } from "@watchbill/shared/text";
import { isPaging } from "../rules/filing.ts";
import type { Queue } from "../store/locate.ts";
import { pushOnce } from "../store/receipts.ts";
import type { Asked } from "./ask.ts";

/** However long the question is, the options keep this much of the message, and the other way about. */
const HALF = Math.floor(MAX_MESSAGE_BYTES / 2);

export function questionPush(project: string, { id, severity, summary, options }: Escalation): Push {
  const list = options.map((option) => `\n• ${oneLine(option)}`).join("");
  const choices = list && `\n${list}`;
  const room = Math.max(HALF, MAX_MESSAGE_BYTES - Buffer.byteLength(choices));
  return {
    title: `${project}: question ${id}`,
    message: clipToBytes(summary, room) + choices,
    priority: isPaging(severity) ? "urgent" : severity === "info" ? "default" : "high",
    tags: ["question"],
  };
}

/**
 * Sends a pending ask to the address in the settings, if there is one. Call it after every `askHuman`: a
 * question goes out once, and a retry makes up for a push that failed or was killed. It never throws.
 */
export async function pushQuestion(
  { projectRoot }: Queue,
  { record, holder }: Asked,
  signal?: AbortSignal,
): Promise<void> {
  try {
    const url = readSettings().ntfy_url;
    if (!url || !isPending(record)) return;
    const project = basename(projectRoot ?? record.worktree ?? holder.dir);
    await pushOnce(holder, record.id, () => sendPush(url, questionPush(project, record), { signal }));
  } catch (error) {
    if (!signal?.aborted) warn(`${record.id} is filed, but the push failed: ${messageOf(error)}`);
  }
}
