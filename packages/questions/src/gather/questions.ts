// Turns pending records and open decisions into one list, in which no question appears twice.

import { isRealQueue, type Registry } from "@watchbill/decision-registry";
import { hasLiveWaiter } from "@watchbill/escalations/asking/sessions";
import { waitingForPerson } from "@watchbill/escalations/rules/audience";
import { NO_TASK } from "@watchbill/escalations/rules/filing";
import { promptKindOf } from "@watchbill/escalations/rules/prompts";
import { recommendedLabel, wordingOf } from "@watchbill/escalations/wording";
import { sha256 } from "@watchbill/shared/digest";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { type ItemKey, keyText, type Preparation } from "@watchbill/shared/schemas/preparation";
import { describeAsker } from "@watchbill/shared/session/asker";
import { parseTimestamp } from "@watchbill/shared/time";
import type { StoredAsk } from "@watchbill/storage";
import { indexBy } from "../keys.ts";
import type { Asker, AwaitingClose, Project, Question, Shortfall } from "../model.ts";
import type { QueueIndex } from "./queue-index.ts";

/** One reading of the stores. */
export interface Stores {
  now: number;
  registry: Registry;
  queues: Map<string, QueueIndex>;
  /** The open ones, with the project and queue in their normal spelling. */
  decisions: Decision[];
  /** Whether a decision that is not among them may still be open. */
  hidesDecision: (id: string) => boolean;
  /** Those of the open items, by the text of their keys. */
  preparations: Map<string, Preparation>;
  /** Reads the same stores again, for any items. */
  readPreparations: (items: readonly (readonly string[])[]) => Promise<Map<string, Preparation>>;
  lastPreparedAt: number | undefined;
  projects: Project[];
  /** Apart from those of the queues, which each index keeps. */
  shortfalls: Shortfall[];
}

interface Origin {
  key: ItemKey;
  index: QueueIndex | undefined;
  /** The question's own record, or the one that its decision is linked to. */
  record: Escalation | undefined;
  decision: Decision | undefined;
}

interface Listing {
  questions: Question[];
  awaitingClose: AwaitingClose[];
  /** The ids of the open decisions that are left out because a cluster stands for them. */
  covered: Set<string>;
}

export function listQuestions(stores: Stores, isNamed: (key: ItemKey) => boolean): Listing {
  const unmerged = new Set(stores.decisions);
  const linked = indexBy(unmerged, (one) => [keyText(["esc", one.escalations_dir, one.escalation_id ?? ""])]);
  const listing: Listing = { questions: [], awaitingClose: [], covered: new Set() };
  for (const index of stores.queues.values()) {
    for (const record of waitingForPerson(index.queue, index.pending)) {
      const key: ItemKey = ["esc", index.queue.id, record.id];
      const decision = linked.get(keyText(key))?.[0];
      if (decision) unmerged.delete(decision);
      if (!isNamed(key)) continue;
      const question = describeQuestion({ key, index, record, decision }, stores);
      // Once its hook has gone, nobody could act on the answer to a client's prompt.
      if (question.prompt === undefined || question.asker?.isWaiting) listing.questions.push(question);
    }
  }
  for (const decision of unmerged) {
    const { id, project, escalations_dir: queueDir } = decision;
    const index = stores.queues.get(queueDir);
    if (index?.queue.kind === "prompts" || !isNamed(["decision", id])) continue;
    const record = index?.find(decision.escalation_id ?? "");
    // A decision that only repeats a member's summary asks nothing that its cluster does not.
    if (record?.summary === decision.text && index?.isAskedByCluster(record.id)) listing.covered.add(id);
    else if (record === undefined || !isClosed(record)) {
      listing.questions.push(describeQuestion({ key: ["decision", id], index, record, decision }, stores));
    } else {
      const { id: escalationId, status } = record;
      listing.awaitingClose.push({ decisionId: id, escalationId, project, queueDir, status });
    }
  }
  return listing;
}

export function describeQuestion({ key, index, record, decision }: Origin, stores: Stores): Question {
  const queue = index?.queue;
  const own = key[0] === "decision" ? decision : undefined;
  const prompt = queue && record && promptKindOf(queue.kind, record);
  const preparation = prompt ? undefined : stores.preparations.get(keyText(key));
  const members = (record && index?.membersOf(record)) ?? [];
  const wording = wordingOf({ record, decision: own, preparation, members });
  const stored = record && index?.asks.get(record.id);
  const ask = stored?.asked_at === record?.timestamp ? stored : undefined;
  const taskId = own?.task_id || record?.task_id;
  const filedAt = parseTimestamp(own?.filed_at ?? record?.timestamp);
  const parked = record?.resolution_action === "park" && `Parked: ${record.resolution ?? ""}`;
  return {
    question: wording.question,
    reworded: wording.reworded,
    options: wording.options,
    amendments: wording.amendments,
    digest: wording.digest,
    key,
    record,
    id: key[2] ?? key[1],
    escalationId: record?.id ?? (decision?.escalation_id || null),
    decisionId: decision?.id ?? null,
    decisionProject: decision?.project,
    project: own?.project ?? queue?.project ?? "",
    projectRoot: queue?.projectRoot ?? onlyRootOf(own?.project, stores.projects),
    taskId: taskId && taskId !== NO_TASK ? taskId : null,
    queueDir: queue?.id ?? (own && isRealQueue(own.escalations_dir) ? own.escalations_dir : null),
    severity: own?.severity ?? record?.severity ?? "",
    category: record?.category ?? "",
    askedBy: record?.agent_role ?? "",
    ask,
    asker: ask && askerOf(ask, stores.now),
    askerRecommends: recommendedLabel(ask?.recommend, record, wording.options),
    multi: ask?.multi ?? false,
    prompt,
    filedAt,
    age: Math.max(0, stores.now - (filedAt ?? stores.now)),
    summary: own?.text ?? record?.summary ?? "",
    detail: [parked, wording.detail].filter(Boolean).join("\n\n"),
    members,
    clusters: (record && index?.clustersOf(record.id)) ?? [],
    preparation,
    needsAction: record !== undefined && queue?.orchestrated === true,
    reconciliation: queue?.kind === "reconciliation",
    shown: sha256(keyText(key) + wording.digest, 16),
  };
}

export function askerOf(ask: StoredAsk, now: number): Asker {
  return { description: describeAsker(ask.asker), isWaiting: hasLiveWaiter(ask, now) };
}

function onlyRootOf(project: string | undefined, projects: readonly Project[]): string | null {
  const [first, second] = projects.filter(({ name }) => name === project);
  return first && !second ? first.root : null;
}
