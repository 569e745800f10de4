// The orchestrator's log of runs. A query that its schema does not fit throws, and becomes a shortfall.
import { join } from "node:path";
import { codeOf } from "@watchbill/shared/errors";
import { isJsonObject, type JsonObject, parseJson } from "@watchbill/shared/json";
import { findConfigFile } from "@watchbill/shared/project/config";
import { type Database, openDatabase, type Row } from "@watchbill/shared/sqlite";
import { compareText } from "@watchbill/shared/text";
import { DAY, formatDate, isWithin, type Window } from "@watchbill/shared/time";

export interface Spend {
  model: string;
  role: string;
  calls: number;
  cost: number;
}

export function runsDbPath(projectRoot: string): string {
  return join(projectRoot, "data", "orchestrator", "runs.db");
}

/** Undefined for a project that has no such log and no orchestrator that should keep one. */
export function openRuns(projectRoot: string): Promise<Database | undefined> {
  return openDatabase(runsDbPath(projectRoot)).catch((error: unknown) => {
    if (codeOf(error) === "absent" && findConfigFile(projectRoot) === undefined) return undefined;
    throw error;
  });
}

/** Each task once, in the order of landing. No one kind of event covers every merge. */
export function landedTasks(runs: Database, window: Window): string[] {
  const kinds = "event_type IN ('task_completed', 'merge_finalized', 'train_merged')";
  const tasks = rowsWithin(runs, "events", "timestamp", window, kinds).flatMap((event) => {
    const data = dataOf(event);
    if (event.event_type === "train_merged") return [data.member_task_ids ?? data.members].flat();
    return (event.event_type === "task_completed" ? data.outcome : data.state) === "done"
      ? [event.task_id]
      : [];
  });
  return [...new Set(tasks.filter((task) => task !== null && task !== undefined).map(String))];
}

/** The dearest first. */
export function spendByModelAndRole(runs: Database, window: Window): Spend[] {
  const totals = new Map<string, Spend>();
  for (const call of rowsWithin(runs, "invocations", "completed_at", window)) {
    const [model, role] = [String(call.model ?? "unknown"), String(call.role ?? "unknown")];
    const key = JSON.stringify([model, role]);
    const { calls = 0, cost = 0 } = totals.get(key) ?? {};
    totals.set(key, { model, role, calls: calls + 1, cost: cost + Number(call.cost_usd) });
  }
  return [...totals.values()].sort(
    (left, right) => right.cost - left.cost || compareText(left.model, right.model),
  );
}

export function countCapHits(runs: Database, window: Window): number {
  return rowsWithin(runs, "account_events", "created_at", window, "event_type = 'cap_hit'").length;
}

// Stored times differ in offset and layout, so SQL narrows by date and the exact test is made here.
function rowsWithin(
  runs: Database,
  table: string,
  time: string,
  window: Window,
  filter: string = "1",
): Row[] {
  const dayBefore = formatDate(window.since - DAY);
  return runs
    .rows(`SELECT * FROM ${table} WHERE ${filter} AND ${time} >= ? ORDER BY ${time}`, dayBefore)
    .filter((row) => isWithin(window, row[time]));
}

function dataOf(event: Row): JsonObject {
  const data = parseJson(String(event.data || "{}"), `the data of an event at ${event.timestamp}`);
  return isJsonObject(data) ? data : {};
}
