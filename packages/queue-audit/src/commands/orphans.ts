import { note, type Outcome, progress, report, type Terminal, warn } from "@watchbill/shared/cli";
import { EXIT, WatchbillError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import { findProjectRoot } from "@watchbill/shared/project/root";
import {
  type Context,
  openContext,
  type Queue,
  RECONCILIATION_QUEUE,
  skippingUnreadable,
} from "@watchbill/storage";
import { BUCKETS } from "../orphans.ts";
import { type Row, reapOrphans, surveyOrphans } from "../reap-orphans.ts";

const PARTIAL = { errors: 3, unresolvable: 4 } as const;

interface Options {
  queueDir?: string;
  projectRoot?: string[];
  apply?: boolean;
  resolvedBy: string;
}

export async function run(options: Options): Promise<Outcome> {
  const resolvedBy = checkName("--resolved-by", options.resolvedBy);
  const context = await openContext();
  const queue = await openQueue(context, options);
  if (options.apply) await queue.archiveClosed();
  const pending = skippingUnreadable(await queue.pending(), warn);
  const rows = await surveyOrphans(context, queue, pending, options.projectRoot);
  const reapable = rows.filter(({ fate }) => fate === "reapable");
  const onBatch = (count: number): void => progress(`Closing ${count} of ${reapable.length}`);
  if (options.apply) await reapOrphans(context, queue, rows, resolvedBy, onBatch);
  progress("");
  for (const { id, fault } of rows) if (fault !== undefined) note(`error: cannot close ${id}: ${fault}`);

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

function summarise(rows: readonly Row[], { table, colour }: Terminal): string {
  if (rows.length === 0) return colour.green("No stale-task records are pending.");
  const cells = rows.map(({ id, bucket, fate, seen }) => [id, bucket, fate, seen]);
  const hint = rows.some(({ fate }) => fate === "reapable")
    ? "\n\nPass --apply to close the reapable ones."
    : "";
  return table(["Id", "Bucket", "Outcome", "Seen"], cells) + hint;
}
