import { syncFolder } from "@watchbill/shared/files";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { createEscalation } from "../store/create.ts";
import { cannotStore, ensureQueue, type Queue } from "../store/locate.ts";
import { readEscalation } from "../store/read.ts";
import { draftQuestion, fingerprintOf, type Question } from "./identity.ts";
import { forget, type Receipt, receiptsOf, saveReceipt, withAsksLocked } from "./receipts.ts";

export interface Asked {
  /** Pending, or closed if an earlier call's answer was waiting. */
  record: Escalation;
  /** An earlier call filed it. */
  joined: boolean;
}

/**
 * Puts a question to a person, unless the same ask is pending or has an answer to hand over. It neither
 * pushes nor collects: see `pushQuestion` and `collectAnswer`.
 */
export async function askHuman(queue: Queue, question: Question): Promise<Asked> {
  const { worktree, key } = question;
  const draft = draftQuestion(question, Date.now());
  const ask = { worktree, fingerprint: fingerprintOf(draft, key), keyed: key !== undefined };
  ensureQueue(queue);
  try {
    return await withAsksLocked(queue, async () => {
      const earlier = findEarlier(queue, ask);
      if (earlier !== undefined) {
        // Its filer may have been killed between the rename and the sync.
        syncFolder(queue.dir);
        return { record: earlier, joined: true };
      }
      // The receipt goes first, so that no kill leaves a question whose answer has nowhere to go.
      const record = await createEscalation(queue, draft, ({ id, timestamp }) =>
        saveReceipt(queue, { id, ...ask, asked_at: timestamp }),
      );
      return { record, joined: false };
    });
  } catch (error) {
    throw cannotStore(queue, error);
  }
}

function findEarlier(queue: Queue, ask: Omit<Receipt, "id" | "asked_at">): Escalation | undefined {
  // A receipt only moves from open to collected, so looking in that order cannot miss one.
  for (const stage of ask.keyed ? (["open", "collected"] as const) : (["open"] as const)) {
    for (const { id, fingerprint, asked_at } of receiptsOf(queue, ask.worktree, stage)) {
      if (fingerprint !== ask.fingerprint) continue;
      const record = readEscalation(queue, id);
      if (record?.timestamp === asked_at) return record;
      forget(queue, id);
    }
  }
  return undefined;
}
