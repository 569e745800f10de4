import {
  archiveClosed,
  type Escalation,
  type Queue,
  queueAt,
  resolveEscalation,
  scanPending,
  skippingUnreadable,
} from "@watchbill/escalations";
import { note, type Outcome, progress, report, type Terminal, warn } from "@watchbill/shared/cli";
import { codeOf, EXIT, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { isDirectory } from "@watchbill/shared/files";
import { checkName } from "@watchbill/shared/limits";
import { findProjectRoot, listedProjectRoots } from "@watchbill/shared/project/root";
import { counted } from "@watchbill/shared/text";
import { BUCKETS, classify, type Finding, isCandidate, isOrphan, projectOf } from "../orphans.ts";
import { pinFinder } from "../pins.ts";
import { reconciliationQueueOf } from "../queues.ts";
import { statusReader } from "../store/projects.ts";

const PARTIAL = { errors: 3, unresolvable: 4 } as const;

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
  const queue = await openQueue(options);
  if (options.apply) await archiveClosed(queue, Date.now());
  const pending = skippingUnreadable(scanPending(queue));
  const rows = await survey(pending, knownRoots(queue, options.projectRoot));
  const reapable = rows.filter(({ fate }) => fate === "reapable");
  for (const row of options.apply ? reapable : []) {
    progress(`Closing ${row.id}`);
    row.fate = await reap(queue, row, resolvedBy);
  }
  progress("");

  const has = (bucket: Row["bucket"]): number => rows.filter((row) => row.bucket === bucket).length;
  const idsOf = (fate: Row["fate"]): string[] => rows.filter((row) => row.fate === fate).map(({ id }) => id);
  const result = {
    dry_run: !options.apply,
    queue_dir: queue.dir,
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

async function openQueue({ queueDir, apply }: Options): Promise<Queue> {
  const dir = queueDir ?? reconciliationQueueOf(findProjectRoot());
  if (!isDirectory(dir)) {
    throw new WatchbillError("no_queue", `there is no queue at ${dir}; name one with --queue-dir`);
  }
  const queue = await queueAt(dir);
  if (apply && queue.orchestrated) {
    throw new WatchbillError(
      "orchestrator_owned",
      `${dir} is an orchestrator's queue, not a reconciliation queue`,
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

async function reap(queue: Queue, { id, seen }: Row, resolvedBy: string): Promise<Row["fate"]> {
  const ruling = {
    escalation_id: id,
    action: null,
    resolution: `Closed as moot: ${seen}.`,
    resolution_class: "moot-terminal-subject",
    resolved_by: resolvedBy,
  };
  try {
    return (await resolveEscalation(queue, ruling, { census: false })).applied
      ? "reaped"
      : "closed by another";
  } catch (error) {
    if (codeOf(error) === "declared_pin_refused") return "pinned";
    note(`error: cannot close ${id}: ${messageOf(error)}`);
    return "failed";
  }
}

function summarise(rows: readonly Row[], { table, colour }: Terminal): string {
  if (rows.length === 0) return colour.green("No stale-task records are pending.");
  const cells = rows.map(({ id, bucket, fate, seen }) => [id, bucket, fate, seen]);
  const hint = rows.some(({ fate }) => fate === "reapable")
    ? "\n\nPass --apply to close the reapable ones."
    : "";
  return table(["Id", "Bucket", "Outcome", "Seen"], cells) + hint;
}
