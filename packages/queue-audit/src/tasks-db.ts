import { sha256 } from "@watchbill/shared/digest";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { type TaskReading, taskReadingSchema } from "@watchbill/shared/schemas/audit";
import { openTasksDb, type TasksDb } from "@watchbill/shared/tasks-db";
import { formatTimestamp } from "@watchbill/shared/time";
import { withMemory } from "./store/memory.ts";

export interface Health {
  status: "ok" | "tasks_lost";
  database: string;
  integrity: "ok";
  count: number;
  previous_count: number | null;
  previous_read_at: string | null;
  /** By name, since new tasks could hide a loss from the count. */
  missing: string[];
}

/** Compares a project's tasks with the last sound reading. Corruption throws. */
export async function checkTasksDb(projectRoot: string, accept: boolean = false): Promise<Health> {
  const store = await openTasksDb(projectRoot);
  const database = store.database.path;
  requireIntegrity(store);
  const name = `tasks-${sha256(database, 16)}`;
  return withMemory(name, taskReadingSchema, async ({ last, damaged, save }) => {
    if (damaged && !accept) {
      throw new WatchbillError("bad_reading", "the last reading is damaged, so a loss would go unseen", {
        hint: "Pass --accept to start again from this reading.",
      });
    }
    const tasks = store.statuses().map(({ tag, id }) => `${tag}#${id}`);
    const health = compare(database, tasks, last, accept);
    // A loss is reported until someone accepts it: the first report may have gone unread.
    if (health.status === "ok") save({ ...last, database, read_at: formatTimestamp(Date.now()), tasks });
    return health;
  });
}

function requireIntegrity({ database }: TasksDb): void {
  let findings: string[];
  try {
    findings = database.rows("PRAGMA integrity_check").map((row) => String(row.integrity_check));
  } catch (error) {
    findings = [messageOf(error)];
  }
  if (findings.join() === "ok") return;
  throw new WatchbillError("corrupt", `${database.path} fails its integrity check: ${findings[0]}`, {
    hint: "Stop this project's orchestrator, and keep the database's files as they are.",
    fields: { integrity: findings },
  });
}

function compare(
  database: string,
  tasks: string[],
  last: TaskReading | undefined,
  accepted: boolean,
): Health {
  const present = new Set(tasks);
  const missing = last?.tasks.filter((task) => !present.has(task)) ?? [];
  return {
    status: missing.length === 0 || accepted ? "ok" : "tasks_lost",
    database,
    integrity: "ok",
    count: tasks.length,
    previous_count: last?.tasks.length ?? null,
    previous_read_at: last?.read_at ?? null,
    missing,
  };
}
