import { WatchbillError } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";

/** A refusal whose code shows in the shell only: agents' prompts expect a bare `{error}` from the tool. */
export class PlainRefusal extends WatchbillError {}

export function notFound(queue: { id: string }, id: string): PlainRefusal {
  return new PlainRefusal("not_found", `escalation ${id} not found in ${queue.id}`, {
    hint: "Ids repeat between queues. Check the id, and that this is the queue you mean.",
  });
}

export function notPending({ id, status }: Escalation): PlainRefusal {
  return new PlainRefusal("not_pending", `escalation ${id} is ${status}, not pending`, {
    fields: { status },
  });
}
