import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { choicesText, NOTE, storedWording, type WordedRecord, wordingOf } from "./wording.ts";

type ClosedRecord = WordedRecord &
  Pick<Escalation, "timestamp" | "resolution" | "resolved_at" | "resolved_by">;

/**
 * The answer to a closed record. The stored one counts only if the record was closed with it, since another
 * close may have come first. Failing that, it is made from what the record itself says.
 */
export function answerTo(
  record: ClosedRecord,
  stored?: StoredAnswer,
  preparation?: Preparation,
): StoredAnswer {
  const resolution = record.resolution ?? "";
  if (stored?.asked_at === record.timestamp) {
    if (stored.resolution === resolution) return stored;
    // A change of answer was cut short before it reached the record.
    const replaced = stored.replaced.at(-1);
    if (replaced?.resolution === resolution)
      return { ...stored, ...replaced, replaced: stored.replaced.slice(0, -1) };
  }
  const wording = storedWording(wordingOf({ record, preparation }));
  const [head = "", ...note] = resolution.split(NOTE);
  const choices = wording.options.filter((option) => choicesText([option], "") === head);
  return {
    wording,
    choices,
    note: choices.length > 0 ? note.join(NOTE) : "",
    resolution,
    answered_by: record.resolved_by ?? "",
    surface: "",
    answered_at: record.resolved_at ?? "",
    asked_at: record.timestamp,
    replaced: [],
  };
}
