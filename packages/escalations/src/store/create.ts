import { ensureFolder, replaceFile } from "@watchbill/shared/files";
import { checkNesting, indentedJson } from "@watchbill/shared/json";
import { type Escalation, escalationSchema, isClosed } from "@watchbill/shared/schemas/escalation";
import { validate } from "@watchbill/shared/validate";
import { checkKey, withNextId } from "./counter.ts";
import { cannotStore, ensureQueue, type Queue } from "./locate.ts";
import { restingPlace } from "./rewrite.ts";

/** A record without its id. Fields left out take their defaults. */
export type Draft = Pick<Escalation, "task_id" | "agent_role" | "severity" | "category" | "summary"> &
  Partial<Escalation>;

/**
 * Stores a draft as it is, under its task's next id: no downgrade, dedupe or check of the task.
 * `beforeWrite` runs once the id is taken and before the record is visible.
 */
export async function createEscalation(
  queue: Queue,
  draft: Draft,
  beforeWrite?: (record: Escalation) => void | Promise<void>,
): Promise<Escalation> {
  const key = checkKey(draft.task_id);
  checkNesting(draft, "the escalation");
  ensureQueue(queue);
  try {
    return await withNextId(queue, key, async (id) => {
      const record = validate(escalationSchema, { ...draft, id }, "the escalation");
      await beforeWrite?.(record);
      const folder = isClosed(record) ? restingPlace(queue, record, Date.now()) : queue.dir;
      ensureFolder(folder);
      replaceFile(`${folder}/${id}.json`, indentedJson(record), { underLock: true });
      return record;
    });
  } catch (error) {
    throw cannotStore(queue, error);
  }
}
