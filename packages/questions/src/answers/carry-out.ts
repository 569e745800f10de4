// One ruling, from first step to last: markers, resolve, decision. It can be run again from any point.
import type { Registry } from "@watchbill/decision-registry/legacy";
import {
  type Escalation,
  findEscalations,
  isPending,
  type Queue,
  queueAt,
  readEscalation,
  relatedPending,
  scanPending,
} from "@watchbill/escalations";
import { membersOf } from "@watchbill/escalations/rules/members";
import { wordingOf } from "@watchbill/escalations/wording";
import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import { revisionOf } from "../rules/framing.ts";
import { deliver, isDelivered, wakeWatcher } from "./deliver.ts";
import type { AnswerResult } from "./model.ts";
import { memoryPayloads, taskPayloads } from "./payloads.ts";
import { closeWithEvidence, decisionOf, findDecision, rivalClose } from "./register.ts";
import { needsAction } from "./resolve.ts";
import { leavesOpen } from "./rulings.ts";
import { resolutionOf } from "./wording.ts";

export interface Job {
  number: number;
  id: string;
  ruling: Ruling;
}

/** Errors that a retry would only meet again. After any other, the answer stays on record. */
const VERDICTS = new Map<string | undefined, AnswerResult["status"]>([
  ["needs_action", "ask_back"],
  ["changed", "ask_back"],
  ["closed_elsewhere", "closed_elsewhere"],
  ["not_found", "closed_elsewhere"],
  ["declared_pin_refused", "refused"],
  ["park_on_info", "refused"],
  ["already_parked", "refused"],
  ["level_forbidden", "refused"],
  ["illegal_transition", "refused"],
  ["refused", "refused"],
]);

/** Never throws: what goes wrong with one item must not stop the next. */
export async function carryOut(job: Job, now: number, registry: Registry): Promise<AnswerResult> {
  const item = { number: job.number, id: job.id, question: job.ruling.subject.question };
  try {
    return { ...item, ...(await takeSteps(job, now, registry)) };
  } catch (error) {
    const code = codeOf(error);
    const status = VERDICTS.get(code) ?? "failed";
    return { ...item, status, code, message: messageOf(error), twins: [], notices: [], payloads: [] };
  }
}

async function takeSteps(
  job: Job,
  now: number,
  registry: Registry,
): Promise<Omit<AnswerResult, "number" | "id" | "question">> {
  const { ruling } = job;
  const linked = await findLinked(job);
  if (linked === undefined || !isDelivered(linked.record, ruling)) checkStillAsked(job, linked, registry);

  const delivered = linked && (await deliver(linked.queue, linked.record, ruling));
  const decision = await decisionOf(ruling, now, registry);
  const isParked = linked !== undefined && leavesOpen(ruling);
  const closing = isParked ? undefined : await closeWithEvidence(decision, ruling, now, registry);
  if (closing?.rival && linked === undefined) throw new WatchbillError("closed_elsewhere", closing.rival);
  // Last, so that the watcher finds the decision answered and does not park it again.
  const isAmended = linked?.queue.kind === "reconciliation";
  const woke = isAmended && (await wakeWatcher(linked.queue, linked.record.id));

  const { escalation_id, earlier_ruling, plain } = ruling.subject;
  const notices = [
    isAmended && "the ruling is an amendment; the reconciliation watcher will close the record",
    isParked && "parked, so the record and its decision stay open",
    escalation_id !== null &&
      linked === undefined &&
      `${escalation_id} was not found, so only the decision was closed`,
    closing?.rival,
    earlier_ruling && `the task update supersedes an earlier ruling: ${earlier_ruling}`,
  ];
  return {
    status: delivered || closing?.wrote || woke ? "applied" : "already_applied",
    message: resolutionOf(ruling),
    twins: linked ? twinsOf(linked) : [],
    notices: notices.filter((notice) => typeof notice === "string").filter(Boolean),
    payloads:
      plain || ruling.kind === "carve_out" ? [] : [...taskPayloads(ruling), ...memoryPayloads(ruling)],
  };
}

interface Linked {
  queue: Queue;
  record: Escalation;
}

async function findLinked({ id, ruling: { subject } }: Job): Promise<Linked | undefined> {
  if (subject.queue_dir === null || subject.escalation_id === null) return undefined;
  const found = await queueAt(subject.queue_dir, subject.project_root ?? undefined);
  // Behind a symbolic link, the path alone does not show what kind of queue this is.
  const queue: Queue = subject.reconciliation ? { ...found, kind: "reconciliation" } : found;
  const record = readEscalation(queue, subject.escalation_id);
  if (record !== undefined) return { queue, record };
  if (id === subject.decision_id) return undefined;
  throw new WatchbillError("not_found", `${id} is no longer in ${queue.dir}`);
}

function twinsOf({ queue, record }: Linked): string[] {
  return relatedPending(record, scanPending(queue).records).map(({ id }) => id);
}

function revisionNow({ queue, record }: Linked): string {
  const members = membersOf(record, (ids) => findEscalations(queue, ids).records.values());
  return revisionOf({ amendments: wordingOf({ record }).amendments, members });
}

function checkStillAsked({ number, id, ruling }: Job, linked: Linked | undefined, registry: Registry): void {
  const decision = id === ruling.subject.decision_id ? findDecision(id, registry) : undefined;
  const isWaiting = linked === undefined || isPending(linked.record);
  const rival = decision && isWaiting && rivalClose(decision, ruling);
  if (rival) throw new WatchbillError("closed_elsewhere", rival);
  if (linked && isWaiting && revisionNow(linked) !== ruling.subject.revision) {
    throw new WatchbillError(
      "changed",
      "it was amended or gained a member after this answer; read the brief and answer again",
    );
  }
  if (linked?.queue.orchestrated && isWaiting && ruling.action === null) {
    throw new WatchbillError(...needsAction(number, ruling));
  }
}
