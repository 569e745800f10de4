import { activeLease, holdingLease, type Lease } from "@watchbill/github/lease";
import type { Comment } from "@watchbill/github/shapes";
import { oneLine } from "@watchbill/shared/text";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Item } from "../item.ts";
import { isBookkeeping, RECLAIM_NOTE } from "../markers.ts";
import { extend, supersede, unassign } from "./record.ts";

export interface Reclaiming {
  reclaimed: boolean;
  reason: string;
}

const left = (reason: string): Reclaiming => ({ reclaimed: false, reason });

/** Frees an item whose lease has expired, unless its holder still seems to be at work. */
export async function reclaim(item: Item): Promise<Reclaiming> {
  const { repo, number } = item;
  const comments = await repo.comments(number);
  const expired = activeLease(comments);
  if (expired === undefined) return left("no active lease record");
  if (holdingLease(comments, Date.now())) return left("lease live");
  const working = await showsActivity(item, comments, expired);

  // Either edit below would overwrite what the holder or a new claimant did in the meantime.
  const latest = await repo.comments(number);
  const lease = activeLease(latest);
  if (lease?.id !== expired.id) return left("lease superseded by a concurrent claim during reclaim");
  if (holdingLease(latest, Date.now())) return left("lease renewed during reclaim");
  if (working) {
    await extend(item, lease);
    return left("activity detected; lease renewed");
  }
  const { holder, renewed_at } = lease.record;
  await unassign(item, holder);
  await supersede(item, lease);
  await repo.addComment(
    number,
    oneLine(`${RECLAIM_NOTE} the lease of ${holder} expired, with no activity since ${renewed_at}.`),
  );
  return { reclaimed: true, reason: "lease expired; no activity" };
}

async function showsActivity(item: Item, comments: readonly Comment[], { record }: Lease): Promise<boolean> {
  const renewed = parseTimestamp(record.renewed_at) ?? Number.POSITIVE_INFINITY;
  if (comments.some((comment) => !isBookkeeping(comment) && Date.parse(comment.created_at) > renewed))
    return true;
  return (await item.repo.timeline(item.number)).some(
    ({ event, source }) =>
      event === "cross-referenced" && source?.issue?.pull_request && source.issue.state === "open",
  );
}
