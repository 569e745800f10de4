// The routine work of a watch. Whatever goes wrong in it becomes a finding, and the watch goes on.
import { existsSync } from "node:fs";
import { openRegistry, reapDecisions } from "@watchbill/decision-registry";
import { sha256 } from "@watchbill/shared/digest";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { tasksDbPath } from "@watchbill/shared/tasks-db";
import { isUnreachable, type Unreadable } from "@watchbill/storage";
import type { Shift } from "./shift.ts";
import type { Finding, ShiftState } from "./state.ts";

const GAUGE_TIMEOUT_SECONDS = 10;

/** `identity` is what makes it the same finding as before, whatever its text has become. */
export function findingOf(check: string, text: string, identity: string = ""): Finding {
  return { id: `finding-${sha256(`${check} ${identity}`, 8)}`, check, text };
}

/** A check that fails has measured nothing, so what it found before still stands. */
export async function runCheck(
  check: string,
  state: ShiftState,
  run: () => Promise<Finding[]>,
): Promise<ShiftState> {
  const others = state.findings.filter((finding) => finding.check !== check);
  try {
    return { ...state, findings: [...others, ...(await run())] };
  } catch (error) {
    const fault = findingOf(check, `the check failed: ${faultOf(error)}`, codeOf(error) ?? "failed");
    return { ...state, findings: [...state.findings.filter(({ id }) => id !== fault.id), fault] };
  }
}

/** Losing the database or the lease is no fault of one check or item, so that is thrown again. */
export function faultOf(error: unknown): string {
  if (isUnreachable(error) || codeOf(error) === "lease_lost") throw error;
  return messageOf(error);
}

export function unreadableFindings(check: string, unreadable: readonly Unreadable[]): Finding[] {
  return unreadable.map(({ path, reason }) => findingOf(check, reason, path));
}

/** Closes the decisions of this queue's closed records. */
export async function reap({ context, queue }: Shift): Promise<{ reaped: number; findings: Finding[] }> {
  const registry = openRegistry(context);
  const { records, unreadable } = await registry.decisions.open();
  const faults: string[] = [];
  const reaped = await reapDecisions(registry, queue, queue.project ?? "", records, (fault) =>
    faults.push(fault),
  );
  const findings = faults.slice(0, 1).map((fault) => findingOf("decisions", fault));
  return { reaped: reaped.length, findings: [...findings, ...unreadableFindings("decisions", unreadable)] };
}

export function hasTasksDb({ queue }: Shift): boolean {
  return (
    queue.kind === "project" && queue.projectRoot !== undefined && existsSync(tasksDbPath(queue.projectRoot))
  );
}

export async function checkTasks({ queue }: Shift): Promise<Finding[]> {
  if (queue.projectRoot === undefined) return [];
  const { checkTasksDb } = await import("@watchbill/queue-audit/tasks-db");
  const { missing, database } = await checkTasksDb(queue.projectRoot);
  const lost = missing.join(", ");
  return lost === "" ? [] : [findingOf("tasks-db", `${database} has lost these tasks: ${lost}`, lost)];
}

/** The reconciliation watcher covers every project, and any other only its own. */
export async function readGauge({ queue }: Shift, url: string): Promise<Finding[]> {
  const [{ fetchGauge }, { digestGauge }] = await Promise.all([
    import("@watchbill/queue-audit/gauge/fetch"),
    import("@watchbill/queue-audit/gauge/digest"),
  ]);
  const gauge = await fetchGauge(url, GAUGE_TIMEOUT_SECONDS);
  return digestGauge(gauge, queue.kind === "project" ? queue.projectRoot : undefined)
    .filter(({ findings }) => findings.length > 0)
    .map(({ line, findings }) => findingOf("gauge", line, findings.join()));
}

/** Closes the reconciliation records whose tasks are finished or gone. */
export async function closeOrphans(
  { context, queue }: Shift,
  pending: readonly Escalation[],
  otherProjects: readonly string[] | undefined,
): Promise<{ findings: Finding[]; closed: Set<string> }> {
  const { reapOrphans, surveyOrphans } = await import("@watchbill/queue-audit/reap-orphans");
  const findings: Finding[] = [];
  const warn = (text: string): void =>
    void findings.push(findingOf("orphans", text, text.replace(/\d+ records?/, "")));
  const rows = await surveyOrphans({ ...context, warn }, queue, pending, otherProjects);
  await reapOrphans(context, queue, rows);
  const failed = rows.find(({ fault }) => fault !== undefined);
  if (failed) findings.push(findingOf("orphans", `cannot close ${failed.id}: ${failed.fault}`));
  const closed = rows.filter(({ fate }) => fate === "reaped" || fate === "closed by another");
  return { findings, closed: new Set(closed.map(({ id }) => id)) };
}
