import { GitHubError } from "@watchbill/github/errors";
import { formatLease, type Lease, type LeaseRecord } from "@watchbill/github/lease";
import { hasName } from "@watchbill/github/shapes";
import { formatSeconds } from "@watchbill/shared/time";
import type { Item } from "../item.ts";

async function stamp(item: Item, lease: Lease, field: keyof LeaseRecord): Promise<Lease> {
  const stamped = { ...lease, record: { ...lease.record, [field]: formatSeconds(Date.now()) } };
  await item.repo.editComment(lease.id, formatLease(stamped));
  return stamped;
}

export function extend(item: Item, lease: Lease): Promise<Lease> {
  return stamp(item, lease, "renewed_at");
}

export function supersede(item: Item, lease: Lease): Promise<Lease> {
  return stamp(item, lease, "superseded_at");
}

/** Call it before ending the lease: an assignee with no lease behind it is never reclaimed. */
export async function unassign({ id, repo, number }: Item, login: string): Promise<void> {
  if (hasName((await repo.unassign(number, login)).assignees, login)) {
    throw new GitHubError("github_auth", `GitHub did not unassign ${login} from ${id}`);
  }
}

/** The tracker's JSON for a verb on an item. */
export function trackerJson(item: Item, fields: object): object {
  return { schema_version: "1.0", id: item.id, ...fields };
}

export function leaseJson(item: Item, { id, record }: Lease): object {
  const { holder, acquired_at, renewed_at, ttl_hours, session_id = null } = record;
  return trackerJson(item, { holder, acquired_at, renewed_at, ttl_hours, lease_comment_id: id, session_id });
}
