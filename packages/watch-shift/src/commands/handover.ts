import { uniqueWatcherLease } from "@watchbill/escalations/watchers";
import { callerLeases, type Lease, safeName } from "@watchbill/lease-cli";
import { type Outcome, type Output, report } from "@watchbill/shared/cli";
import { foldProject } from "@watchbill/shared/project/name";
import { counted, oneLine } from "@watchbill/shared/text";
import { formatAge, parseTimestamp } from "@watchbill/shared/time";
import type { Queue } from "@watchbill/storage";
import { openLeases } from "@watchbill/storage/leases";
import { compareHandover } from "../memory/handover/compare.ts";
import { readNotes } from "../memory/handover/notes.ts";
import { drawReconciliation } from "../memory/handover/screen.ts";
import { writeHandover } from "../memory/handover/write.ts";
import { openWatch, type Watch, type WatchOptions } from "../memory/watch.ts";

interface Options extends WatchOptions {
  reconcile?: boolean;
  reason?: string;
  slug?: string;
  note?: string[];
  notes?: string;
}

export async function run(options: Options): Promise<Outcome> {
  const notes = await readNotes(options.notes, options.note ?? []);
  const watch = await openWatch(options);
  if (options.reconcile) return { output: await compare(watch) };

  const { reason = "not given", slug } = options;
  const written = await writeHandover(watch, notes, { reason, slug, lease: await ownLease(watch.queue) });
  const counts = [
    counted(written.open, "open item"),
    counted(written.rulings, "ruling"),
    counted(written.notes, "note"),
  ];
  return { output: report(written, () => `Wrote ${oneLine(written.path)}: ${counts.join(", ")}.`) };
}

async function ownLease(queue: Queue): Promise<Lease | undefined> {
  const watches = (await callerLeases(await openLeases())).filter(({ name }) => name.startsWith("watcher-"));
  const isForQueue = ({ name }: Lease): boolean =>
    name === uniqueWatcherLease(queue) ||
    foldProject(name.slice("watcher-".length)) === safeName(queue.project ?? "");
  return watches.find(isForQueue) ?? watches[0];
}

async function compare(watch: Watch): Promise<Output> {
  const { generatedAt, shortfalls } = watch.sitting;
  const comparison = await compareHandover(watch);
  const writtenAt = parseTimestamp(comparison.written_at);
  const age = writtenAt === undefined ? "" : `, written ${formatAge(generatedAt - writtenAt)} ago`;
  const title =
    comparison.path === null ? "There is no handover, so all that is open is new." : comparison.path + age;
  return report({ ...comparison, shortfalls }, (terminal) => drawReconciliation(comparison, title, terminal));
}
