import { syncFolder } from "@watchbill/shared/files";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { createEscalation } from "../store/create.ts";
import type { QueueFolder } from "../store/layout.ts";
import { cannotStore, ensureQueue, type Queue } from "../store/locate.ts";
import { readEscalation } from "../store/read.ts";
import { forget, type Receipt, receiptsOf, saveReceipt, withAsksLocked } from "../store/receipts.ts";
import { clusterRulings } from "./cluster-rulings.ts";
import { draftQuestion, fingerprintOf, type Question } from "./question.ts";

export interface Asked {
  /** Pending, or closed if an earlier call's answer was waiting. */
  record: Escalation;
  /** An earlier call filed it. */
  joined: boolean;
  /** Where the record is. */
  holder: QueueFolder;
}

type Ask = Omit<Receipt, "id" | "asked_at">;

/**
 * Puts a question to a person, unless the same ask is pending or has an answer to hand over, in this queue
 * or one of `others`. It neither pushes nor collects: see `pushQuestion` and `collectAnswer`.
 */
export async function askHuman(
  queue: Queue,
  question: Question,
  others: readonly QueueFolder[] = [],
): Promise<Asked> {
  const { worktree, key } = question;
  const draft = draftQuestion(question, Date.now());
  const ask = { worktree, fingerprint: fingerprintOf(draft, key), keyed: key !== undefined };
  ensureQueue(queue);
  try {
    return await withAsksLocked(queue, async () => {
      for (const holder of [...others, queue]) {
        const earlier = findEarlier(holder, ask, holder === queue);
        if (earlier === undefined) continue;
        // Its filer may have been killed between the rename and the sync.
        syncFolder(holder.dir);
        return { record: clusterRulings(holder, earlier.timestamp)(earlier), joined: true, holder };
      }
      // The receipt goes first, so that no kill leaves a question whose answer has nowhere to go.
      const record = await createEscalation(queue, draft, ({ id, timestamp }) =>
        saveReceipt(queue, { id, ...ask, asked_at: timestamp }),
      );
      return { record, joined: false, holder: queue };
    });
  } catch (error) {
    throw cannotStore(queue, error);
  }
}

function findEarlier(queue: QueueFolder, ask: Ask, locked: boolean): Escalation | undefined {
  // A receipt only moves from open to collected, so looking in that order cannot miss one.
  for (const stage of ask.keyed ? (["open", "collected"] as const) : (["open"] as const)) {
    for (const { id, fingerprint, asked_at } of receiptsOf(queue, ask.worktree, stage)) {
      if (fingerprint !== ask.fingerprint) continue;
      const record = readEscalation(queue, id);
      if (record?.timestamp === asked_at) return record;
      // Without the lock, this may be the receipt of a record that is about to be written.
      if (locked) forget(queue, id);
    }
  }
  return undefined;
}
