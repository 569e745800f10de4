import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Queue } from "@watchbill/storage";
import { type Draft, recordFrom } from "../rules/record.ts";

/** Stores a draft as it is, under its task's next id. */
export function createEscalation(queue: Queue, draft: Draft): Promise<Escalation> {
  // A draft that will be refused must not use up an id.
  const record = recordFrom(draft, "");
  return queue.write({ task: draft.task_id }, async (writer) => {
    const numbered = { ...record, id: await writer.nextId() };
    await writer.create(numbered);
    return numbered;
  });
}
