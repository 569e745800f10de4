import { messageOf } from "@watchbill/shared/errors";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { isTerminalStatus, openTasksDbIfPresent } from "@watchbill/shared/tasks-db";
import { type Context, idKeyOf, type Queue, skippingUnreadable } from "@watchbill/storage";
import { mayFold, possibleParents, withChild } from "../rules/dedupe.ts";
import { draftFiling, type Filing, needsLiveTask, resolvedAsMoot } from "../rules/filing.ts";
import type { Draft } from "../rules/record.ts";
import { createEscalation } from "./create.ts";
import { changeFirstPending } from "./pending.ts";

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
export async function fileEscalation(context: Context, queue: Queue, filing: Filing): Promise<Filed> {
  idKeyOf(filing.task_id);
  const asked = draftFiling(filing, context.now());
  const ended = needsLiveTask(filing) ? await endedAs(context, queue, filing.task_id) : undefined;
  const draft = ended === undefined ? asked : resolvedAsMoot(asked, ended);
  const create = async (): Promise<Filed> => confirm(queue, await createEscalation(queue, draft));
  if (!mayFold(draft)) return create();
  return queue.write({ queue: true }, async () => (await fold(context, queue, draft)) ?? create());
}

/** `done` or `cancelled`, if the project's task store is sure of it. */
async function endedAs({ warn }: Context, queue: Queue, taskId: string): Promise<string | undefined> {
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

async function fold({ now, warn }: Context, queue: Queue, draft: Draft): Promise<Filed | undefined> {
  const parents = possibleParents(draft, skippingUnreadable(await queue.headlines(), warn), now());
  const folded = await changeFirstPending(
    queue,
    parents,
    async (parent, writer) => withChild(parent, await writer.nextId(), draft.severity, now()),
    { task: draft.task_id },
  );
  if (folded === undefined) return undefined;
  const { id, level, dedupe_children } = folded.after;
  return { id, status: "dedup_skipped", level, parent_id: id, child_id: dedupe_children.at(-1) };
}

/** Reports what is stored, which a fast watcher may have closed already. */
async function confirm(queue: Queue, { id, level }: Escalation): Promise<Filed> {
  let stored: Escalation | undefined;
  try {
    stored = await queue.get(id);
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
