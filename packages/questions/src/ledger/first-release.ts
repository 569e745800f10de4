// Ledgers that release 0.1 wrote identify a wording by other digests.
import { findOption, type Wording } from "@watchbill/escalations/wording";
import { sha256 } from "@watchbill/shared/digest";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { choicesOf } from "../answers/rulings.ts";
import type { Question } from "../model.ts";

export function firstReleaseDigest(question: Question): string {
  const { key, preparation, summary, options } = question;
  const choices = options.map(({ label, text, action }) => [label, text, action]);
  const revision = firstReleaseRevision(question);
  return sha256(JSON.stringify([key, preparation?.question ?? summary, choices, revision]), 16);
}

function firstReleaseRevision(question: Pick<Question, "amendments" | "members">): string {
  const {
    amendments: [latest],
    members,
  } = question;
  return latest || members.length > 0 ? sha256(JSON.stringify([latest?.text, members]), 16) : "";
}

/** For a ruling that release 0.1 recorded, with no surface and no digest of its wording. */
export function stillHolds(
  ruling: Ruling,
  wording: Wording,
  preparation: Preparation | undefined,
  members: string[],
): boolean {
  const { question, revision } = ruling.subject;
  return (
    question === (preparation?.question ?? wording.reworded?.from ?? wording.question) &&
    choicesOf(ruling).every(({ label, text }) => findOption(wording.options, label)?.text === text) &&
    revision === firstReleaseRevision({ ...wording, members })
  );
}
