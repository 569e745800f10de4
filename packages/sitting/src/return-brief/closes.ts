import { answerIn } from "@watchbill/questions/answers/rulings";
import { shortfallsOf } from "@watchbill/questions/gather/gather";
import { inline, quoted } from "@watchbill/shared/markdown";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { ellipsize } from "@watchbill/shared/text";
import { isWithin, parseTimestamp, type Window } from "@watchbill/shared/time";
import type { Found, StoredDecision } from "@watchbill/storage";
import { Section } from "./section.ts";

/** Decisions that an agent closed on evidence, without the operator. One with no time is never dropped. */
export function autonomousCloses({ records, unreadable }: Found<StoredDecision>, window: Window): Section {
  const section = new Section();
  section.shortfalls.push(...shortfallsOf("decision_registry", unreadable));
  const closes = records.map(({ decision }) => decision).filter(isAutonomous);
  const recent = closes.filter(({ closed_at }) => isWithin(window, closed_at));
  const undated = closes.filter(({ closed_at }) => parseTimestamp(closed_at) === undefined);
  section.blocks.push(`${recent.length} in the window, ${undated.length} undated, ${closes.length} in all.`);
  section.list("In the window", recent.map(describe));
  section.list("Undated", undated.map(describe));
  return section;
}

function isAutonomous({ state, closing_evidence }: Decision): boolean {
  return state !== "open" && closing_evidence.trim() !== "" && answerIn(closing_evidence) === undefined;
}

function describe({ id, state, text, closing_evidence }: Decision): string {
  return [inline(`decision ${id}, ${state}: ${ellipsize(text, 300)}`), ...quoted(closing_evidence)].join(
    "\n  ",
  );
}
