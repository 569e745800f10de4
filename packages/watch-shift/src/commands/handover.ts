import { type Queue, uniqueWatcherLease } from "@watchbill/escalations";
import { callerLeases, type Lease, safeName } from "@watchbill/lease-cli";
import { type Outcome, type Output, report } from "@watchbill/shared/cli";
import { foldProject } from "@watchbill/shared/project/name";
import { counted, oneLine } from "@watchbill/shared/text";
import { formatAge, formatTimestamp, parseTimestamp } from "@watchbill/shared/time";
import { openLeases } from "@watchbill/storage/leases";
import { readHandover, writeHandover } from "../memory/files.ts";
import { type Note, renderHandover } from "../memory/handover/document.ts";
import { openEntries, rulingEntries } from "../memory/handover/entries.ts";
import { readFates } from "../memory/handover/fates.ts";
import { readNotes } from "../memory/handover/notes.ts";
import { parseHandover } from "../memory/handover/parse.ts";
import { reconcile } from "../memory/handover/reconcile.ts";
import { drawReconciliation } from "../memory/handover/screen.ts";
import { absenceAt } from "../memory/posture.ts";
import { readPresence } from "../memory/presence-store.ts";
import { readWatch, type Watch, type WatchOptions } from "../memory/watch.ts";

interface Options extends WatchOptions {
  reconcile?: boolean;
  reason?: string;
  slug?: string;
  note?: string[];
  notes?: string;
}

export async function run(options: Options): Promise<Outcome> {
  const notes = await readNotes(options.notes, options.note ?? []);
  const watch = await readWatch(options);
  return { output: options.reconcile ? compare(watch) : await write(watch, notes, options) };
}

async function write(
  watch: Watch,
  notes: readonly Note[],
  { slug, reason = "not given" }: Options,
): Promise<Output> {
  const { queue, sitting, pending } = watch;
  const lease = (await ownLease(queue))?.body;
  const header = {
    writtenAt: sitting.generatedAt,
    slug: slug ?? lease?.session_slug ?? "none",
    reason,
    awaySince: absenceAt(readPresence(queue.dir), sitting.generatedAt)?.since,
    pendingCount: pending.filter(({ level }) => level === 2).length,
    ledger: sitting.ledgerPath,
  };
  const open = openEntries(watch);
  // The current ledger outlives any session, so the lease says when this one began.
  const rulings = rulingEntries(watch, parseTimestamp(lease?.start_ts) ?? 0);
  const path = writeHandover(queue, renderHandover(header, [...open, ...rulings], notes));

  const counts = [
    counted(open.length, "open item"),
    counted(rulings.length, "ruling"),
    counted(notes.length, "note"),
  ];
  const value = { path, open: open.length, rulings: rulings.length, notes: notes.length };
  return report(value, () => `Wrote ${oneLine(path)}: ${counts.join(", ")}.`);
}

async function ownLease(queue: Queue): Promise<Lease | undefined> {
  const watches = (await callerLeases(await openLeases())).filter(({ name }) => name.startsWith("watcher-"));
  const isForQueue = ({ name }: Lease): boolean =>
    name === uniqueWatcherLease(queue) ||
    foldProject(name.slice("watcher-".length)) === safeName(queue.project ?? "");
  return watches.find(isForQueue) ?? watches[0];
}

function compare(watch: Watch): Output {
  const { queue, sitting } = watch;
  const file = readHandover(queue);
  const handover = parseHandover(file?.text ?? "");
  const result = reconcile(handover, openEntries(watch), readFates(queue, handover));

  const { writtenAt } = handover;
  const age = writtenAt === undefined ? "" : `, written ${formatAge(sitting.generatedAt - writtenAt)} ago`;
  const title = file ? file.path + age : "There is no handover, so all that is open is new.";
  const value = {
    path: file?.path ?? null,
    written_at: writtenAt === undefined ? null : formatTimestamp(writtenAt),
    ...result,
    shortfalls: sitting.shortfalls,
  };
  return report(value, (terminal) => drawReconciliation(result, title, terminal));
}
