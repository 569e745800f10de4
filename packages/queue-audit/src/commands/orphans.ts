import { type Request, type Resolved, resolveEscalations } from "@watchbill/escalations/operations/resolve";
import { note, type Outcome, progress, report, type Terminal, warn } from "@watchbill/shared/cli";
import { codeOf, EXIT, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import { findProjectRoot, listedProjectRoots } from "@watchbill/shared/project/root";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { counted } from "@watchbill/shared/text";
import {
  type Context,
  openContext,
  type Queue,
  RECONCILIATION_QUEUE,
  skippingUnreadable,
} from "@watchbill/storage";
import { BUCKETS, classify, type Finding, isCandidate, isOrphan, projectOf } from "../orphans.ts";
import { pinFinder } from "../pins.ts";
import { statusReader } from "../store/projects.ts";

const PARTIAL = { errors: 3, unresolvable: 4 } as const;

const CLOSED_AT_ONCE = 100;

interface Options {
  queueDir?: string;
  projectRoot?: string[];
  apply?: boolean;
  resolvedBy: string;
}

interface Row extends Finding {
  id: string;
  fate: "kept" | "pinned" | "reapable" | "reaped" | "closed by another" | "failed";
}

export async function run(options: Options): Promise<Outcome> {
  const resolvedBy = checkName("--resolved-by", options.resolvedBy);
  const context = await openContext();
  const queue = await openQueue(context, options);
  if (options.apply) await queue.archiveClosed();
  const pending = skippingUnreadable(await queue.pending(), warn);
  const rows = await survey(pending, knownRoots(queue, options.projectRoot));
  const reapable = rows.filter(({ fate }) => fate === "reapable");
  for (let start = 0; options.apply && start < reapable.length; start += CLOSED_AT_ONCE) {
    const batch = reapable.slice(start, start + CLOSED_AT_ONCE);
    progress(`Closing ${start + batch.length} of ${reapable.length}`);
    const rulings = batch.map((row) => rulingOn(row, resolvedBy));
    const results = await resolveEscalations(context, queue, rulings).catch((reason: unknown) =>
      batch.map(() => ({ status: "rejected", reason }) as const),
    );
    for (const [index, row] of batch.entries()) row.fate = fateOf(row, results[index]);
  }
  progress("");

  const has = (bucket: Row["bucket"]): number => rows.filter((row) => row.bucket === bucket).length;
  const idsOf = (fate: Row["fate"]): string[] => rows.filter((row) => row.fate === fate).map(({ id }) => id);
  const result = {
    dry_run: !options.apply,
    queue_dir: queue.id,
    scanned: rows.length,
    ...Object.fromEntries(BUCKETS.map((bucket) => [bucket, has(bucket)])),
    reaped: idsOf("reaped").length,
    reapable_ids: reapable.map(({ id }) => id),
    pinned_ids: idsOf("pinned"),
    failed_ids: idsOf("failed"),
  };
  const incomplete = has("unresolvable") > 0 ? PARTIAL.unresolvable : EXIT.done;
  return {
    output: report(result, (terminal) => summarise(rows, terminal)),
    exitCode: has("errors") + result.failed_ids.length > 0 ? PARTIAL.errors : incomplete,
  };
}

async function openQueue({ storage }: Context, { queueDir, apply }: Options): Promise<Queue> {
  const queue = await (queueDir === undefined
    ? storage.queues.at(findProjectRoot() + RECONCILIATION_QUEUE)
    : storage.queues.at(queueDir));
  if (queue.kind === "prompts" || !(await queue.exists())) {
    throw new WatchbillError("no_queue", `there is no queue at ${queue.id}; name one with --queue-dir`);
  }
  if (apply && queue.orchestrated) {
    throw new WatchbillError(
      "orchestrator_owned",
      `${queue.id} is an orchestrator's queue, not a reconciliation queue`,
    );
  }
  return queue;
}

function knownRoots(queue: Queue, given: readonly string[] | undefined): string[] {
  return [queue.projectRoot, ...(given ?? listedProjectRoots()), findProjectRoot()].flatMap(
    (root) => root || [],
  );
}

async function survey(pending: readonly Escalation[], roots: readonly string[]): Promise<Row[]> {
  const statusesOf = await statusReader(roots);
  const pinOf = pinFinder(pending);
  const rows: Row[] = [];
  for (const record of pending.filter(isCandidate)) {
    const finding = classify(record, await statusesOf(projectOf(record) ?? ""));
    const ifOrphan = pinOf(record) === undefined ? "reapable" : "pinned";
    rows.push({ id: record.id, ...finding, fate: isOrphan(finding) ? ifOrphan : "kept" });
  }
  const causes = rows.filter(({ bucket }) => bucket in PARTIAL).map(({ seen }) => seen);
  for (const cause of new Set(causes)) {
    warn(`left ${counted(causes.filter((other) => other === cause).length, "record")} open: ${cause}`);
  }
  return rows;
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

function fateOf({ id }: Row, result: PromiseSettledResult<Resolved> | undefined): Row["fate"] {
  if (result?.status === "fulfilled") return result.value.applied ? "reaped" : "closed by another";
  if (codeOf(result?.reason) === "declared_pin_refused") return "pinned";
  note(`error: cannot close ${id}: ${messageOf(result?.reason)}`);
  return "failed";
}

function summarise(rows: readonly Row[], { table, colour }: Terminal): string {
  if (rows.length === 0) return colour.green("No stale-task records are pending.");
  const cells = rows.map(({ id, bucket, fate, seen }) => [id, bucket, fate, seen]);
  const hint = rows.some(({ fate }) => fate === "reapable")
    ? "\n\nPass --apply to close the reapable ones."
    : "";
  return table(["Id", "Bucket", "Outcome", "Seen"], cells) + hint;
}
