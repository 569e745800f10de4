// An answer holds only for the wording that the person saw. This is checked when the answer is given, and
// again under the lock of the write.

import { findDecision } from "@watchbill/decision-registry";
import { QueueIndex } from "@watchbill/escalations/queue-index";
import { isApproval } from "@watchbill/escalations/rules/prompts";
import { type Wording, wordingOf } from "@watchbill/escalations/wording";
import { WatchbillError } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Ledger, LedgerEntry, Reading } from "@watchbill/shared/schemas/ledger";
import { keyText, newestByKey } from "@watchbill/shared/schemas/preparation";
import { ellipsize } from "@watchbill/shared/text";
import type { Queue } from "@watchbill/storage";
import type { Gathered } from "../gather/model.ts";
import { firstReleaseDigest, stillHolds } from "../ledger/first-release.ts";
import { otherMeaning } from "../ledger/peers.ts";
import type { Reader } from "../ledger/showings.ts";
import type { NumberedQuestion, Question } from "../model.ts";
import type { Answer, AnswerOptions, Problem, RecordedRuling } from "./model.ts";
import { otherClose } from "./rulings.ts";

const LONGEST_QUOTE = 500;

/** Whether the answerer is known to have seen the present wording under this number. */
export function wordingProblem(
  answer: Answer,
  entry: LedgerEntry,
  question: NumberedQuestion,
  { ledger, peers, now }: Gathered,
  { reader }: AnswerOptions,
): Problem | undefined {
  if (answer.shown !== undefined) {
    const isPresent = answer.shown === question.shown || (answer.key && answer.shown === question.digest);
    return isPresent ? undefined : changed(question, "read it again");
  }
  const readings = reader ? readingsBehind(ledger, entry.number, reader) : [];
  if (!reader || entry.shown === null) {
    return {
      code: "not_shown",
      message: "no brief has shown this number; run `watchbill` to read the question first",
    };
  }
  if (question.prompt && isApproval(question.prompt) && readings.length === 0) {
    const where = "on a terminal, or from the shell or script that answers";
    return { code: "not_shown", message: `you must read this prompt first: run \`watchbill\` ${where}` };
  }
  const other = peers.map((peer) => otherMeaning(entry, peer, now)).find(Boolean);
  if (other) {
    const meanings = `here this number is ${question.id} (${question.question}), but it is ${other}`;
    return { code: "two_meanings", message: `${meanings}. Answer again if you mean the first` };
  }
  const sawPresent =
    readings.length > 0
      ? readings.every(({ seen }) => seen[entry.number] === question.shown)
      : isOnlyWordingShown(entry, question);
  return sawPresent
    ? undefined
    : changed(question, "read it again in `watchbill` or `prepare-sitting brief`");
}

function changed({ question, options }: NumberedQuestion, nextStep: string): Problem {
  const quote = (text: string): string => ellipsize(text, LONGEST_QUOTE);
  const wording = [quote(question), ...options.map(({ label, text }) => `(${label}: ${quote(text)})`)].join(
    " ",
  );
  const what = "its question, detail, options or members have changed since it was shown";
  return { code: "changed", message: `${what}; ${nextStep}. It now asks: ${wording}` };
}

/** The readings of an item that this answer may rest on. None if the answerer is not known to have read it. */
function readingsBehind({ readings = [] }: Ledger, number: number, answerer: Reader): Reading[] {
  const theirs = readings.filter(({ who, seen }) => who === answerer.who && number in seen);
  const briefs = theirs.filter(({ form }) => form !== "asked_back");
  const own = briefs.filter(({ process }) => process === answerer.process);
  const readHere = answerer.form === "terminal" && own.some(({ form }) => form !== "json");
  if (answerer.process === null || readHere) return own;
  const wasAskedBack = theirs.length > briefs.length;
  const hasReadAgain = briefs.some(({ form }) => form !== "json" || answerer.form !== "terminal");
  if (wasAskedBack) return hasReadAgain ? theirs : [];
  // The caller may be a script that read for itself, or a person who read in another window or a pager.
  const onTerminal = briefs.filter(({ form }) => form === "terminal").slice(-1);
  const known = [...own, ...onTerminal];
  return known.length === 0 ? [] : [...known, ...briefs.filter(({ form }) => form === "text")];
}

/** Whether whoever has seen this number, anywhere, saw the present wording beside it. */
export function isOnlyWordingShown({ shown }: LedgerEntry, question: Question): boolean {
  // Another program's ledger keeps no record of what it showed.
  if (!shown) return shown === undefined;
  return (
    !shown.reworded && (shown.digest === question.shown || shown.digest === firstReleaseDigest(question))
  );
}

/** Gives the wording that was answered. Throws `changed`, or `closed_elsewhere` for a closed decision. */
export type WordingCheck = (
  recorded: RecordedRuling,
  linked?: { queue: Queue; record: Escalation },
) => Promise<Wording>;

/** Make one for each write, of the rulings that it may carry out. */
export function wordingCheck(gathered: Gathered, rulings: readonly RecordedRuling[]): WordingCheck {
  // The checks of one write share one reading, which the first of them makes under the lock.
  let reading: Promise<Gathered["preparations"]> | undefined;
  const readPreparations = (): Promise<Gathered["preparations"]> => {
    reading ??= gathered.readPreparations(rulings.map(itemKeyOf));
    return reading;
  };

  return async (recorded, linked) => {
    const { id, ruling } = recorded;
    const { subject } = ruling;
    const isDecision = id === subject.decision_id;
    const decision = isDecision ? (await findDecision(gathered.registry, id))?.decision : undefined;
    const closed = decision && otherClose(decision, ruling);
    if (closed) throw new WatchbillError("closed_elsewhere", closed);

    const key = keyText(itemKeyOf(recorded));
    const stored = linked?.queue.kind === "prompts" ? undefined : (await readPreparations()).get(key);
    // The one that was answered may lie in a store that this call does not read.
    const preparation = newestByKey([subject.preparation ?? [], stored ?? []].flat()).get(key);
    const { members, index } = linked ? await membersNow(linked.queue, linked.record) : { members: [] };
    const wording = wordingOf({ record: linked?.record, decision, preparation, members, index });
    if (subject.revision === wording.digest) return wording;
    if (ruling.surface === "" && stillHolds(ruling, wording, preparation, members)) return wording;
    const what = "it was reworded or amended, or gained a member, after this answer";
    throw new WatchbillError("changed", `${what}; run \`watchbill\` to read it, and answer again`);
  };
}

function itemKeyOf({ id, ruling: { subject } }: RecordedRuling): string[] {
  return id === subject.decision_id ? ["decision", id] : ["esc", subject.queue_dir ?? "", id];
}

async function membersNow(
  queue: Queue,
  record: Escalation,
): Promise<{ members: string[]; index?: QueueIndex }> {
  const index = new QueueIndex({ queue });
  await index.fetch(record.members);
  return { members: index.membersOf(record), index };
}
