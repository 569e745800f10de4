// A ruling holds only for the wording that it answered. This is checked again under the lock of the write.

import { findDecision } from "@watchbill/decision-registry";
import { findOption, type Wording, wordingOf } from "@watchbill/escalations/wording";
import { WatchbillError } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { keyText, newestByKey } from "@watchbill/shared/schemas/preparation";
import type { Queue } from "@watchbill/storage";
import type { Gathered } from "../gather/gather.ts";
import { QueueIndex } from "../gather/queue-index.ts";
import { firstReleaseRevision } from "../ledger/showings.ts";
import { otherClose } from "./decisions.ts";
import type { RecordedRuling } from "./model.ts";
import { choicesOf } from "./rulings.ts";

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
    const members = linked ? await membersNow(linked.queue, linked.record) : [];
    const wording = wordingOf({ record: linked?.record, decision, preparation, members });
    if (subject.revision === wording.digest) return wording;
    if (ruling.surface === "" && stillHolds(ruling, wording, preparation, members)) return wording;
    const what = "it was reworded or amended, or gained a member, after this answer";
    throw new WatchbillError("changed", `${what}; run \`watchbill\` to read it, and answer again`);
  };
}

function itemKeyOf({ id, ruling: { subject } }: RecordedRuling): string[] {
  return id === subject.decision_id ? ["decision", id] : ["esc", subject.queue_dir ?? "", id];
}

/** For a ruling that release 0.1 recorded, with no surface and no digest of its wording. */
function stillHolds(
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

async function membersNow(queue: Queue, record: Escalation): Promise<string[]> {
  const index = new QueueIndex({ queue, records: [], unreadable: [], asks: new Map() });
  await index.fetch(record.members);
  return index.membersOf(record);
}
