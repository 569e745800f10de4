import { type Outcome, report, type Terminal } from "@watchbill/shared/cli";
import { sha256 } from "@watchbill/shared/digest";
import { EXIT, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { type TaskReading, taskReadingSchema } from "@watchbill/shared/schemas/audit";
import { openTasksDb, type TasksDb } from "@watchbill/shared/tasks-db";
import { counted, ellipsize, oneLine } from "@watchbill/shared/text";
import { formatTimestamp } from "@watchbill/shared/time";
import { withMemory } from "../store/memory.ts";

interface Health {
  status: "ok" | "tasks_lost";
  database: string;
  integrity: "ok";
  count: number;
  previous_count: number | null;
  previous_read_at: string | null;
  /** By name, since new tasks could hide a loss from the count. */
  missing: string[];
}

export async function run({
  projectRoot,
  accept,
}: {
  projectRoot?: string;
  accept?: boolean;
}): Promise<Outcome> {
  const store = await openTasksDb(findProjectRoot(projectRoot));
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
    const health = compare(database, tasks, last, accept === true);
    // A loss is reported until someone accepts it: the first report may have gone unread.
    if (health.status === "ok") save({ ...last, database, read_at: formatTimestamp(Date.now()), tasks });
    return {
      output: report(health, (terminal) => summarise(health, terminal)),
      exitCode: health.status === "ok" ? EXIT.done : EXIT.failed,
    };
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

function summarise(health: Health, { colour }: Terminal): string {
  const { status, count, missing, previous_count: before, previous_read_at: when } = health;
  const earlier = when === null ? "this is the first reading" : `${before} at ${oneLine(when)}`;
  const counts = `Integrity is ok. ${counted(count, "task")}; ${earlier}.`;
  if (status === "ok") return colour.green(counts);
  const lost = `${counted(missing.length, "task")} gone: ${ellipsize(oneLine(missing.join(", ")), 300)}`;
  return `${counts}\n${colour.red(lost)}\nIf they were removed on purpose, run this again with --accept.`;
}
