import { sha256 } from "@watchbill/shared/digest";
import type { Question } from "../model.ts";

/** Changes with each new amendment and each new member. Empty for a record that has neither. */
export function revisionOf({
  amendments: [latest],
  members,
}: Pick<Question, "amendments" | "members">): string {
  return latest || members.length > 0 ? sha256(JSON.stringify([latest?.text, members]), 16) : "";
}
