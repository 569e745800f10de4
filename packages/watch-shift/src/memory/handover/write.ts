import type { Lease } from "@watchbill/lease-cli";
import { HANDOVER } from "@watchbill/shared/project/handover";
import { parseTimestamp } from "@watchbill/shared/time";
import { absenceAt } from "../posture.ts";
import { readPresence } from "../presence.ts";
import type { Watch } from "../watch.ts";
import { type Note, renderHandover } from "./document.ts";
import { openEntries, rulingEntries } from "./entries.ts";

export interface WrittenHandover {
  path: string;
  open: number;
  rulings: number;
  notes: number;
}

export async function writeHandover(
  watch: Watch,
  notes: readonly Note[],
  { reason, lease, slug }: { reason: string; lease: Lease | undefined; slug?: string },
): Promise<WrittenHandover> {
  const { context, queue, sitting, pending } = watch;
  const header = {
    writtenAt: sitting.generatedAt,
    slug: slug ?? lease?.body?.session_slug ?? "none",
    reason,
    awaySince: absenceAt(await readPresence(context, queue), sitting.generatedAt)?.since,
    pendingCount: pending.filter(({ level }) => level === 2).length,
    ledger: sitting.ledgerPath,
  };
  const open = openEntries(watch);
  // The current ledger outlives any session, so the lease says when this one began.
  const rulings = rulingEntries(watch, parseTimestamp(lease?.body?.start_ts) ?? 0);
  const stored = queue.text(HANDOVER);
  await stored.update(() => renderHandover(header, [...open, ...rulings], notes));
  return { path: stored.location, open: open.length, rulings: rulings.length, notes: notes.length };
}
