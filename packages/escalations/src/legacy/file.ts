import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { withLock } from "@watchbill/shared/lock";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { isTerminalStatus, openTasksDbIfPresent } from "@watchbill/shared/tasks-db";
import { mayFold, possibleParents, withChild } from "../rules/dedupe.ts";
import { draftFiling, type Filing, needsLiveTask, resolvedAsMoot } from "../rules/filing.ts";
import { checkKey, withNextId } from "../store/counter.ts";
import { createEscalation, type Draft } from "../store/create.ts";
import { queueLockPath } from "../store/layout.ts";
import { cannotStore, ensureQueue, type Queue } from "../store/locate.ts";
import { readEscalation, scanHeadlines, skippingUnreadable } from "../store/read.ts";
import { save } from "../store/rewrite.ts";
import { withFirstPending } from "../store/update.ts";

export interface Filed {
  id: string;
  /** `queued`, `dedup_skipped`, `resolved`, `dismissed` or `accepted_unpersisted`. */
  status: string;
  level: number;
  parent_id?: string;
  child_id?: string;
  resolution?: string | null;
  resolved_by?: string | null;
  resolution_class?: string | null;
  persist_check?: "absent" | "unreadable";
}

/** Files an escalation by the usual rules: severity sets the level, and repeats fold together. */
export async function fileEscalation(queue: Queue, filing: Filing): Promise<Filed> {
  checkKey(filing.task_id);
  const asked = draftFiling(filing, Date.now());
  const ended = needsLiveTask(filing) ? await endedAs(queue, filing.task_id) : undefined;
  const draft = ended === undefined ? asked : resolvedAsMoot(asked, ended);
  const create = async (): Promise<Filed> => confirm(queue, await createEscalation(queue, draft));
  if (!mayFold(draft)) return create();
  ensureQueue(queue);
  try {
    return await withLock(queueLockPath(queue), async () => (await fold(queue, draft)) ?? create());
  } catch (error) {
    throw cannotStore(queue, error);
  }
}

/** `done` or `cancelled`, if the project's task store is sure of it. */
async function endedAs(queue: Queue, taskId: string): Promise<string | undefined> {
  // A reconciliation queue speaks of other projects' tasks.
  if (queue.projectRoot === undefined || queue.kind === "reconciliation") return undefined;
  try {
    const statuses = (await openTasksDbIfPresent(queue.projectRoot))?.find(taskId).map((task) => task.status);
    return statuses?.every(isTerminalStatus) ? statuses[0] : undefined;
  } catch (error) {
    warn(`filing without checking the task: ${messageOf(error)}`);
    return undefined;
  }
}

function fold(queue: Queue, draft: Draft): Promise<Filed | undefined> {
  const parents = possibleParents(draft, skippingUnreadable(scanHeadlines(queue)), Date.now());
  return withFirstPending(queue, parents, (parent) =>
    withNextId(queue, draft.task_id, (childId) => {
      const { level } = save(parent, withChild(parent.record, childId, draft.severity, Date.now()));
      return { id: parent.id, status: "dedup_skipped", level, parent_id: parent.id, child_id: childId };
    }),
  );
}

/** Reports what is on disk, which a fast watcher may have closed already. */
function confirm(queue: Queue, { id, level }: Escalation): Filed {
  let stored: Escalation | undefined;
  try {
    stored = readEscalation(queue, id);
  } catch {
    return { id, status: "accepted_unpersisted", level, persist_check: "unreadable" };
  }
  if (stored === undefined) return { id, status: "accepted_unpersisted", level, persist_check: "absent" };
  if (!isClosed(stored)) return { id, status: "queued", level };
  const { status, resolution, resolved_by, resolution_class } = stored;
  return stored.note_to_file
    ? { id, status, level, resolution_class }
    : { id, status, level, resolution, resolved_by };
}
