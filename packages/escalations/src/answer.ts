import type { Choice, StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { type WordedRecord, type Wording, wordingOf } from "./wording.ts";

type ClosedRecord = WordedRecord &
  Pick<Escalation, "timestamp" | "resolution" | "resolved_at" | "resolved_by">;

const NOTE = "\n\nNote: ";

/** All that an agent needs in order to act on chosen options, as one text. */
export function choicesText(choices: readonly Choice[], note: string): string {
  // Agents often put the label in the option's text themselves.
  const lines = choices.map(({ label, text }) =>
    [": ", ") ", ". "].some((mark) => text.startsWith(label + mark)) ? text : `${label}: ${text}`,
  );
  return lines.join("\n") + (note === "" ? "" : NOTE + note);
}

/** For a list, where line breaks would be lost. */
export function resolutionInOneLine(resolution: string): string {
  return resolution.replace(NOTE, " · Note: ").replace(/\n(?=\w+: )/g, " · ");
}

export function storedWording({ question, detail, options, digest }: Wording): StoredAnswer["wording"] {
  return { question, detail, options: options.map(({ label, text }) => ({ label, text })), digest };
}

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
