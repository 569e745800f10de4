import { printableJson } from "@watchbill/shared/json";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { validate } from "@watchbill/shared/validate";

/** Reading and printing a first record is slow, as zod sets itself up. Better now than on waking. */
export function rehearse(): void {
  const sample = { id: "", task_id: "", agent_role: "", severity: "", category: "", summary: "" };
  printableJson(validate(escalationSchema, sample, "a sample"), 2);
}
