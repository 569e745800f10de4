// The brief for programs.

import { closePayloads } from "@watchbill/questions/answers/payloads";
import type { Asker, EarlierAnswer, Item, Sitting, Sources } from "@watchbill/questions/model";
import { docketReason } from "@watchbill/questions/rules/docket-threshold";
import { allHeld, gatedClose } from "@watchbill/questions/rules/gates";
import type { JsonObject } from "@watchbill/shared/json";
import { formatTimestamp } from "@watchbill/shared/time";
import { applyPayload } from "./apply-payload.ts";

export function briefJson(sitting: Sitting, options: Sources & { multiSitting?: boolean } = {}): JsonObject {
  const { numbered, generatedAt } = sitting;
  return {
    generated_at: formatTimestamp(generatedAt),
    queues_scanned: sitting.queuesScanned,
    shortfalls: sitting.shortfalls,
    live: numbered.filter(({ bucket }) => bucket === "live").map(row),
    standing: sitting.standing.map(row),
    closeable: sitting.closeable.map((item) => {
      const close = gatedClose(item, generatedAt);
      const payloads = item.reconciliation
        ? [applyPayload(item.number, close, options)]
        : closePayloads(close, sitting.projects);
      return { ...gatedRow(item), payloads };
    }),
    report_only: numbered.filter(({ bucket }) => bucket === "report_only").map(gatedRow),
    answered_not_done: sitting.undone.map(
      ({ number, key, id, project, question, resolution, answeredAt, asker }) => ({
        number,
        key,
        escalation_id: id,
        project,
        question,
        resolution,
        answered_at: answeredAt,
        asker: askerJson(asker),
      }),
    ),
    done: sitting.done.map(({ number, key, escalationId, decisionId, doneAt }) => ({
      number,
      key,
      escalation_id: escalationId,
      decision_id: decisionId,
      done_at: doneAt,
    })),
    awaiting_close: sitting.awaitingClose.map(({ decisionId, escalationId, project, queueDir, status }) => ({
      decision_id: decisionId,
      escalation_id: escalationId,
      project,
      queue_dir: queueDir,
      status,
    })),
    docket_recommended: docketReason(numbered, options.multiSitting),
  };
}

function row(item: Item): JsonObject {
  return {
    number: item.number,
    key: item.key,
    escalation_id: item.escalationId,
    decision_id: item.decisionId,
    project: item.project,
    task_id: item.taskId,
    queue_dir: item.queueDir,
    prepared: item.preparation !== undefined,
    severity: item.severity,
    question: item.question,
    reworded: item.reworded ?? null,
    detail: item.detail,
    options: item.options,
    multi: item.multi,
    asker: item.asker ? askerJson(item.asker) : null,
    asker_recommends: item.askerRecommends ?? null,
    prompt: item.prompt ?? null,
    same_as: item.sameAs,
    earlier: item.earlier ? earlierJson(item.earlier) : null,
    amendments: item.amendments.map(({ text }) => text),
    members: item.members,
    probes: item.probes.map(({ probe, result, evidence }) => ({ probe, result, evidence })),
    ...item.hold,
  };
}

function askerJson({ description, isWaiting }: Asker): JsonObject {
  return { description, waiting: isWaiting };
}

function earlierJson({ id, question, resolution, answeredAt }: EarlierAnswer): JsonObject {
  return { escalation_id: id, question, resolution, answered_at: answeredAt };
}

function gatedRow(item: Item): JsonObject {
  return {
    ...row(item),
    gates: item.gates,
    missed_gates: item.gates.filter(({ held }) => !held).map(({ name }) => name),
    demoted_by: item.bucket === "report_only" && allHeld(item.gates) ? "recommend-only" : "",
  };
}

/** The numbered list as rows of a form, with `decision` and `note` left for the operator. */
export function docketJson({ numbered }: Sitting): JsonObject[] {
  return numbered.map(
    ({ number, id, escalationId, question, detail, prompt, amendments, options, preparation }) => {
      const lean = preparation?.recommendation;
      const recommendation = lean && ("option" in lean ? lean.option : `No lean — ${lean.no_lean}`);
      return {
        item: number,
        esc_id: escalationId ?? id,
        issue: [
          question,
          ...(prompt ? [detail] : []),
          ...amendments.map(({ text }) => `Amended: ${text}`),
        ].join("\n\n"),
        options: options.map(({ label, text, ramification }) => ({ label, text, ramification })),
        recommendation: recommendation ?? "awaiting preparation",
        decision: "",
        note: "",
      };
    },
  );
}
