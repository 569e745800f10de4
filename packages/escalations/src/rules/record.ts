import { checkNesting } from "@watchbill/shared/json";
import { type Escalation, escalationSchema } from "@watchbill/shared/schemas/escalation";
import { validate } from "@watchbill/shared/validate";

/** A record without its id. Fields left out take their defaults. */
export type Draft = Pick<Escalation, "task_id" | "agent_role" | "severity" | "category" | "summary"> &
  Partial<Escalation>;

export type Changes = Partial<Escalation>;

export function recordFrom(draft: Draft, id: string): Escalation {
  checkNesting(draft, "the escalation");
  return validate(escalationSchema, { ...draft, id }, "the escalation");
}
