import { applyRulings, type Request, type Resolved } from "@watchbill/escalations/operations/apply-ruling";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import { findProjectRoot, listedProjectRoots } from "@watchbill/shared/project/root";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { counted } from "@watchbill/shared/text";
import type { Context, Queue } from "@watchbill/storage";
import { classify, type Finding, isCandidate, isOrphan, projectOf } from "./orphans.ts";
import { pinFinder } from "./pins.ts";
import { REAPER } from "./reaper-name.ts";
import { statusReader } from "./store/projects.ts";

const CLOSED_AT_ONCE = 100;

export interface Row extends Finding {
  id: string;
  fate: "kept" | "pinned" | "reapable" | "reaped" | "closed by another" | "failed";
  /** Why it failed. */
  fault?: string;
}

/** Looks up the task of each stale-task record. It writes nothing. */
export async function surveyOrphans(
  { warn }: Context,
  queue: Queue,
  pending: readonly Escalation[],
  otherRoots: readonly string[] = listedProjectRoots(),
): Promise<Row[]> {
  const statusesOf = await statusReader(
    [queue.projectRoot, ...otherRoots, findProjectRoot()].flatMap((root) => root || []),
  );
  const pinOf = pinFinder(pending);
  const rows: Row[] = [];
  for (const record of pending.filter(isCandidate)) {
    const finding = classify(record, await statusesOf(projectOf(record) ?? ""));
    const ifOrphan = pinOf(record) === undefined ? "reapable" : "pinned";
    rows.push({ id: record.id, ...finding, fate: isOrphan(finding) ? ifOrphan : "kept" });
  }
  const causes = rows
    .filter(({ bucket }) => bucket === "errors" || bucket === "unresolvable")
    .map(({ seen }) => seen);
  for (const cause of new Set(causes)) {
    warn(`left ${counted(causes.filter((other) => other === cause).length, "record")} open: ${cause}`);
  }
  return rows;
}

/** Closes the reapable rows' records, and notes in each row what became of it. */
export async function reapOrphans(
  context: Context,
  queue: Queue,
  rows: readonly Row[],
  resolvedBy: string = REAPER,
  onBatch?: (countSoFar: number) => void,
): Promise<void> {
  const reapable = rows.filter(({ fate }) => fate === "reapable");
  for (let start = 0; start < reapable.length; start += CLOSED_AT_ONCE) {
    const batch = reapable.slice(start, start + CLOSED_AT_ONCE);
    onBatch?.(start + batch.length);
    const rulings = batch.map((row) => rulingOn(row, resolvedBy));
    const results = await applyRulings(context, queue, rulings).catch((reason: unknown) =>
      batch.map(() => ({ status: "rejected", reason }) as const),
    );
    for (const [index, row] of batch.entries()) Object.assign(row, outcomeOf(results[index]));
  }
}

function rulingOn({ id, seen }: Row, resolvedBy: string): Request {
  return {
    escalation_id: id,
    action: null,
    resolution: `Closed as moot: ${seen}.`,
    resolution_class: "moot-terminal-subject",
    resolved_by: resolvedBy,
  };
}

function outcomeOf(result: PromiseSettledResult<Resolved> | undefined): Pick<Row, "fate" | "fault"> {
  if (result?.status === "fulfilled") return { fate: result.value.applied ? "reaped" : "closed by another" };
  if (codeOf(result?.reason) === "declared_pin_refused") return { fate: "pinned" };
  return { fate: "failed", fault: messageOf(result?.reason) };
}
