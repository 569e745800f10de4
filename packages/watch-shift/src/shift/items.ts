// What `next` says of each item. A watcher pays for every byte, so an empty fact is left out.
import type { Answered } from "@watchbill/escalations/asking/read-answers";
import { NO_TASK } from "@watchbill/escalations/rules/filing";
import { relatedPending } from "@watchbill/escalations/rules/related";
import { wordingOf } from "@watchbill/escalations/wording";
import { rulingText } from "@watchbill/questions/answers/amendments";
import type { Item } from "@watchbill/questions/model";
import { pinFinder } from "@watchbill/queue-audit/pins";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { describeAsker } from "@watchbill/shared/session/asker";
import { ellipsize } from "@watchbill/shared/text";
import { readItem } from "../memory/watch.ts";
import { PLAYBOOKS, playbookFor } from "./playbooks.ts";
import type { UnhandledRecord } from "./records.ts";
import type { Shift } from "./shift.ts";
import type { Finding } from "./state.ts";

export interface Offered {
  kind: "record" | "answer" | "finding" | "brief";
  id: string;
  playbook: string;
  [fact: string]: unknown;
}

const LONGEST_DETAIL = 4000;
const LONGEST_FACT = 300;
const LONGEST_LIST = 5;

export const BRIEF: Offered = { kind: "brief", id: "brief", playbook: PLAYBOOKS.brief };

export function describeFinding({ id, check, text }: Finding): Offered {
  return { kind: "finding", id, playbook: PLAYBOOKS.finding, check, text: ellipsize(text, 2 * LONGEST_FACT) };
}

export function describeAnswer({ record, ask, answer }: Answered): Offered {
  const { question, detail, options } = answer.wording;
  return withoutEmpty({
    kind: "answer",
    id: record.id,
    playbook: PLAYBOOKS.answer,
    notice: "This is another agent's question. Its session has ended, so the answer is yours to carry out.",
    asker: ask && describeAsker(ask.asker),
    worktree: ask?.asker.worktree,
    question,
    ...clippedDetail(detail),
    options: options.map(({ label, text }) => `${label}: ${text}`),
    answer: answer.resolution,
    answered_by: answer.answered_by,
    answered_at: answer.answered_at,
  });
}

export async function describeRecord(
  { context, queue }: Shift,
  { record, ruledMembers, isChanged }: UnhandledRecord,
  pending: readonly Escalation[],
): Promise<Offered> {
  // A fault in the sitting's stores must not hide the record itself.
  const item = await readItem(context, queue, record.id).catch(() => undefined);
  const { question, detail, options } = wordingOf({ record });
  const isReconciliation = queue.kind === "reconciliation";
  const ruling = isReconciliation ? rulingText(record) : undefined;
  const pin = pinFinder(pending)(record);
  const circumstances = {
    isReconciliation,
    isPinned: pin !== undefined,
    hasRuledMembers: ruledMembers.length > 0,
    isAsk: item?.asker !== undefined,
  };
  return withoutEmpty({
    kind: ruling === undefined ? "record" : "answer",
    id: record.id,
    playbook: ruling === undefined ? playbookFor(record, circumstances) : PLAYBOOKS.ruling,
    changed: isChanged,
    category: record.category,
    severity: record.severity,
    level: record.level,
    task: record.task_id === NO_TASK ? "" : record.task_id,
    asker: item?.asker?.description ?? record.agent_role,
    filed_at: record.timestamp,
    worktree: record.worktree,
    question,
    ...clippedDetail(detail),
    options: options.map(({ label, text }) => `${label}: ${text}`),
    answer: ruling,
    suggested_action: short(record.suggested_action),
    root_cause: short(record.root_cause),
    repeats: record.dedupe_count,
    members: shortList(record.members),
    ruled_members: shortList(ruledMembers.map(({ id, excerpt }) => `${id}: ${excerpt}`)),
    related: shortList(relatedPending(record, pending).map(({ id }) => id)),
    pin: short(pin),
    triage_note: record.triage_note && `${record.triaged_at}: ${short(record.triage_note)}`,
    ...(item && sittingFacts(item)),
  });
}

function sittingFacts({ askerRecommends, multi, preparation, probes, earlier }: Item): object {
  const evidence = probes.filter(({ result }) => result === "owns" || result === "mentions");
  return {
    asker_recommends: askerRecommends,
    multi,
    prepared:
      preparation &&
      short(`${preparation.prepared_at} by ${preparation.prepared_by}: ${preparation.question}`),
    ownership: evidence.slice(0, 2).map(({ result, evidence }) => short(`${result}: ${evidence}`)),
    answered_before: earlier && short(`${earlier.id} (${earlier.question}): ${earlier.resolution}`),
  };
}

function clippedDetail(whole: string): object {
  const detail = ellipsize(whole, LONGEST_DETAIL);
  return { detail, detail_clipped: detail !== whole };
}

function short(text: string | null | undefined): string {
  return ellipsize(text ?? "", LONGEST_FACT);
}

function shortList(list: readonly string[]): string[] {
  const more = list.length - LONGEST_LIST;
  return [...list.slice(0, LONGEST_LIST), ...(more > 0 ? [`and ${more} more`] : [])];
}

function withoutEmpty({ kind, id, playbook, ...facts }: Offered): Offered {
  const kept = Object.entries(facts).filter(([, fact]) => (Array.isArray(fact) ? fact.length > 0 : fact));
  return { kind, id, playbook, ...Object.fromEntries(kept) };
}
