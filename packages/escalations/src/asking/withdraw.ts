import { WatchbillError } from "@watchbill/shared/errors";
import { isPending } from "@watchbill/shared/schemas/escalation";
import { describeAsker } from "@watchbill/shared/session/asker";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { notFound } from "../refusal.ts";
import { checkReach } from "../rules/ruling.ts";
import { isWithdrawn, WITHDRAWAL } from "../rules/withdrawal.ts";
import type { FiledQuestion } from "./find.ts";

/**
 * Closes the caller's own question without an answer. Repeating it is safe. It leaves any task alone, so it
 * need not go through an orchestrator.
 */
export async function withdraw(
  context: Context,
  question: FiledQuestion,
): Promise<{ id: string; status: string; withdrawn: true }> {
  const { queue, ask, isOwn } = question;
  const { id } = question.record;
  if (!isOwn) {
    const asker = ask === undefined ? "was not filed by an ask" : `was asked by ${describeAsker(ask.asker)}`;
    throw new WatchbillError("not_asker", `${id} ${asker}, so it is not yours to withdraw`, {
      hint: "A person can dismiss it, in `watchbill sit`.",
    });
  }
  return queue.write({ records: [id] }, async (writer) => {
    const record = (await writer.load([id])).get(id);
    if (record === undefined) throw notFound(queue, id);
    const at = formatTimestamp(context.now());
    if (isPending(record)) {
      checkReach(record, [], { escalation_id: id, resolution: WITHDRAWAL.resolution });
      await writer.update(new Map([[id, { ...WITHDRAWAL, resolved_at: at }]]));
    } else if (!isWithdrawn(record)) {
      throw new WatchbillError("already_closed", `${id} was ${record.status} before you withdrew it`, {
        hint: "Wait for it, to read what was said.",
      });
    }
    const stored = (await queue.getAsks([id])).get(id);
    // Saved on a retry too, since the first try may have stopped part-way through saving it.
    const collected = stored?.collected ?? { at, by: describeAsker(context.caller), as: "asker" };
    if (stored !== undefined) await writer.saveAsks([{ ...stored, collected }]);
    return { id, status: WITHDRAWAL.status, withdrawn: true };
  });
}
