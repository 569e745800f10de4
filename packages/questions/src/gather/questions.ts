// Turns pending escalations and open decisions into one list, in which no question appears twice.
import { isRealQueue } from "@watchbill/decision-registry/legacy";
import { type Escalation, isClosed, NO_TASK } from "@watchbill/escalations";
import { wordingOf } from "@watchbill/escalations/wording";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { ItemKey } from "@watchbill/shared/schemas/preparation";
import { parseTimestamp } from "@watchbill/shared/time";
import { indexBy, keyText } from "../keys.ts";
import type { AwaitingClose, Question } from "../model.ts";
import { revisionOf } from "../rules/framing.ts";
import type { QueueView } from "./queue-view.ts";
import type { Stores } from "./stores.ts";

/** A question with the records behind it. */
export interface Found {
  question: Omit<Question, "plain">;
  filedAt: number | undefined;
  view: QueueView | undefined;
  /** The item's own record, or the one that its decision is linked to. */
  record: Escalation | undefined;
}

interface Origin
  extends Pick<Question, "key" | "project" | "projectRoot" | "queueDir" | "severity" | "summary"> {
  view: QueueView | undefined;
  record: Escalation | undefined;
  decision: Decision | undefined;
  filed: string;
}

interface Findings {
  found: Found[];
  awaitingClose: AwaitingClose[];
  /** The ids of the open decisions that are left out because a cluster stands for them. */
  covered: Set<string>;
}

export function findQuestions(stores: Stores, now: number): Findings {
  const open = new Set(stores.decisions.filter(({ state }) => state === "open"));
  const byQueue = indexBy(open, (decision) => (decision.escalation_id ? [decision.escalations_dir] : []));
  const origins: Origin[] = [];
  for (const [dir, view] of stores.views) {
    const linked = indexBy(byQueue.get(dir) ?? [], (decision) => [decision.escalation_id ?? ""]);
    const records = view.questions();
    view.fetch([...linked.keys(), ...records.flatMap(({ members }) => members)]);
    for (const record of records) {
      const decision = linked.get(record.id)?.[0];
      if (decision) open.delete(decision);
      origins.push(ofEscalation(view, record, decision));
    }
  }
  const awaitingClose: AwaitingClose[] = [];
  const covered = new Set<string>();
  for (const decision of open) {
    const origin = ofDecision(decision, stores);
    const { record, view } = origin;
    // A park that only repeats a member's summary asks nothing that its cluster does not.
    if (record?.summary === decision.text && view?.isAskedByCluster(record.id)) covered.add(decision.id);
    else if (record === undefined || !isClosed(record)) origins.push(origin);
    else {
      const { id: decisionId, project, escalations_dir: queueDir } = decision;
      awaitingClose.push({ decisionId, escalationId: record.id, project, queueDir, status: record.status });
    }
  }
  return { found: origins.map((origin) => describe(origin, stores, now)), awaitingClose, covered };
}

function ofEscalation(view: QueueView, record: Escalation, decision: Decision | undefined): Origin {
  const { dir, project = "", projectRoot = null } = view.queue;
  const key: ItemKey = ["esc", dir, record.id];
  const { severity, summary, timestamp: filed } = record;
  return {
    key,
    project,
    projectRoot,
    queueDir: dir,
    severity,
    summary,
    view,
    record,
    decision,
    filed,
  };
}

function ofDecision(decision: Decision, { views, projects }: Stores): Origin {
  const view = views.get(decision.escalations_dir);
  const record = decision.escalation_id ? view?.find(decision.escalation_id) : undefined;
  const namesakes = projects.filter(({ name }) => name === decision.project);
  return {
    key: ["decision", decision.id],
    project: decision.project,
    projectRoot: view?.queue.projectRoot ?? (namesakes.length === 1 ? namesakes[0]?.root : null) ?? null,
    queueDir: isRealQueue(decision.escalations_dir) ? decision.escalations_dir : null,
    severity: decision.severity,
    summary: decision.text,
    view,
    record,
    decision,
    filed: decision.filed_at,
  };
}

function describe(origin: Origin, { preparations }: Stores, now: number): Found {
  const { key, view, record, decision } = origin;
  const preparation = preparations.get(keyText(key));
  const members = (record && view?.membersOf(record)) ?? [];
  const own = key[0] === "esc" ? undefined : decision;
  const { digest, ...wording } = wordingOf({ record, decision: own, preparation, members });
  const parked = record?.resolution_action === "park" && `Parked: ${record.resolution ?? ""}`;
  const taskId = key[0] === "esc" ? record?.task_id : decision?.task_id || record?.task_id;
  const filedAt = parseTimestamp(origin.filed);
  return {
    view,
    record,
    filedAt,
    question: {
      ...wording,
      key,
      revision: revisionOf({ ...wording, members }),
      multi: false,
      isPrompt: false,
      id: key[0] === "esc" ? key[2] : key[1],
      escalationId: record?.id ?? (decision?.escalation_id || null),
      decisionId: decision?.id ?? null,
      decisionProject: decision?.project,
      project: origin.project,
      projectRoot: origin.projectRoot,
      taskId: taskId && taskId !== NO_TASK ? taskId : null,
      queueDir: origin.queueDir,
      severity: origin.severity,
      category: record?.category ?? "",
      askedBy: record?.agent_role ?? "",
      age: Math.max(0, now - (filedAt ?? now)),
      summary: origin.summary,
      detail: [parked, wording.detail].filter(Boolean).join("\n\n"),
      members,
      clusters: (record && view?.clustersOf(record.id)) ?? [],
      triageNote: record?.triage_note ?? "",
      preparation,
      needsAction: record !== undefined && view?.queue.orchestrated === true,
      reconciliation: view?.queue.kind === "reconciliation",
      shown: digest,
    },
  };
}
