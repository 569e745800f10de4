// What a claim's holder can do with its handle, the id of the lease comment.
import { activeLease, holdingLease, isLive, type Lease, leasesIn } from "@watchbill/github/lease";
import { type Comment, sameName } from "@watchbill/github/shapes";
import { conflict } from "../errors.ts";
import type { Item } from "../item.ts";
import { extend, supersede, unassign } from "./record.ts";

async function findLease(item: Item, comments: readonly Comment[], handle: number): Promise<Lease> {
  const lease = leasesIn(comments).find(({ id }) => id === handle);
  if (lease) return lease;
  // A comment that exists nowhere is "not found", and one that is somewhere else is a conflict.
  await item.repo.comment(handle);
  throw conflict(`comment ${handle} is not a lease on ${item.id}`);
}

function checkHolder(item: Item, { id, record }: Lease, login: string): void {
  if (!sameName(record.holder, login))
    throw conflict(`lease ${id} on ${item.id} is ${record.holder}'s, not ${login}'s`);
}

/** The lease that `--lease-comment-id` names, if it was given. An app has no login to compare. */
export async function findOwnLease(
  item: Item,
  comments: readonly Comment[],
  handle: number | undefined,
  login: string | undefined,
): Promise<Lease | undefined> {
  if (handle === undefined) return undefined;
  const lease = await findLease(item, comments, handle);
  if (login !== undefined) checkHolder(item, lease, login);
  return lease;
}

/** Throws unless the lease holds the item now. A rival's newer lease, not yet withdrawn, changes nothing. */
export function checkHolds(item: Item, comments: readonly Comment[], lease: Lease): void {
  if (holdingLease(comments, Date.now())?.id === lease.id) return;
  throw conflict(
    `lease ${lease.id} no longer holds ${item.id}: it has ended, expired or lost to an earlier one`,
    {
      hint: "Look at the item again, and take a new claim if it is still waiting.",
    },
  );
}

export async function renew(item: Item, handle: number): Promise<Lease> {
  const comments = await item.repo.comments(item.number);
  const lease = await findLease(item, comments, handle);
  checkHolds(item, comments, lease);
  return extend(item, lease);
}

export async function release(
  item: Item,
  handle: number,
  alsoUnassign: boolean,
): Promise<{ released: boolean; reason: string }> {
  const comments = await item.repo.comments(item.number);
  const lease = await findLease(item, comments, handle);
  if (lease.record.superseded_at) {
    // A release without the flag leaves an assignee that no reclaim would ever clear.
    const { holder } = lease.record;
    const isLeftOver = alsoUnassign && holdingLease(comments, Date.now()) === undefined;
    if (isLeftOver && sameName(holder, await item.repo.github.login())) await unassign(item, holder);
    return { released: false, reason: "lease already superseded" };
  }
  checkHolder(item, lease, await item.repo.github.login());
  if (activeLease(comments)?.id !== handle) checkHolds(item, comments, lease);
  const released = isLive(lease, Date.now());
  if (alsoUnassign) await letGo(item, comments, [lease]);
  else if (released) await supersede(item, lease);
  return { released, reason: released ? "live lease released" : "lease already expired" };
}

/** Clears the assignee, then ends the leases. The assignee stays if another session of that login holds the item. */
export async function letGo(
  item: Item,
  comments: readonly Comment[],
  leases: readonly Lease[],
): Promise<void> {
  const open = leases.filter(({ record }) => !record.superseded_at);
  const login = open[0]?.record.holder;
  if (login === undefined) return;
  const holding = holdingLease(comments, Date.now());
  const isAnothers = sameName(holding?.record.holder, login) && !leases.some(({ id }) => id === holding?.id);
  if (!isAnothers) await unassign(item, login);
  for (const lease of open) await supersede(item, lease);
}
