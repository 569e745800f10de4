// Comment ids put racing claimants in one order, so the lease is posted first and only the winner
// assigns itself. Assigning first would let every claimant see another and back off.

import type { LeaseTerm } from "@watchbill/github/binding";
import { GitHubError } from "@watchbill/github/errors";
import { formatLease, holdingLease, type Lease, leasesIn, MAX_LEASE_HOURS } from "@watchbill/github/lease";
import { type Comment, hasName, type Issue, isInsider, sameName } from "@watchbill/github/shapes";
import { codeOf, UsageError } from "@watchbill/shared/errors";
import { formatSeconds } from "@watchbill/shared/time";
import { amended, conflict } from "../errors.ts";
import { type Item, including, type Thread } from "../item.ts";
import { supersede, unassign } from "./record.ts";

export interface Claimant {
  login: string;
  term: LeaseTerm;
  sessionId?: string;
  /** Goes in the lease's footer, so that it can be found again even if GitHub's reply was lost. */
  token: string;
}

const LEFT_BEHIND =
  "The claim could not be undone, so its lease may remain. Run the same command again: it continues that lease, or names it for `release --unassign`.";

const footerFor = (token: string): string => `\n<!-- attend-queue:claim ${token} -->`;

/** The claimant's own leases that have not been ended. */
export function leasesOf({ login, token }: Claimant, comments: readonly Comment[]): Lease[] {
  return leasesIn(comments).filter(
    ({ record, footer }) =>
      !record.superseded_at && sameName(record.holder, login) && footer.includes(footerFor(token)),
  );
}

/** Throws unless the claimant could take the item. Returns its lease if it holds the item already. */
export function checkFree(item: Item, { issue, comments }: Thread, claimant: Claimant): Lease | undefined {
  const holding = holdingLease(comments, Date.now());
  if (holding && !leasesOf(claimant, comments).some(({ id }) => id === holding.id))
    throw heldBy(item, holding);
  const other = issue.assignees.find((login) => !sameName(login, claimant.login));
  if (holding || other === undefined) return holding;
  throw conflict(`${item.id} is assigned to ${other}`, {
    hint: "Skip it. If that assignment came with a lease that has expired, `attend-queue reclaim` clears it.",
    fields: { holder: other },
  });
}

/** Takes the item that was read as `before`, and returns it as it is once held. A failure rolls back. */
export async function claim(
  item: Item,
  before: Thread,
  claimant: Claimant,
): Promise<{ lease: Lease; thread: Thread }> {
  const { login, term, sessionId, token } = claimant;
  const hours = term.hours + term.minutes / 60;
  // Such a lease is never live, so it would keep nobody out.
  if (hours === 0 || hours > MAX_LEASE_HOURS) {
    throw new UsageError(
      `a lease must last from 1 minute to ${MAX_LEASE_HOURS} hours, but the term is ${term.hours} h ${term.minutes} min`,
      "Change --ttl-hours or the binding's lease_ttl_hours. A lease can be renewed as needed.",
    );
  }
  const held = checkFree(item, before, claimant);
  if (held) return { lease: held, thread: { ...before, issue: await assign(item, login) } };

  const now = formatSeconds(Date.now());
  const timing = {
    acquired_at: now,
    renewed_at: now,
    ttl_hours: term.hours,
    ttl_minutes: term.minutes || undefined,
  };
  const record = { schema_version: "1.0", holder: login, ...timing, session_id: sessionId };
  const draft = { record, footer: footerFor(token) };
  let lease: Lease | undefined;
  let mayHaveAssigned = false;
  try {
    const added = await item.repo.addComment(item.number, formatLease(draft));
    lease = { ...draft, id: added.id };
    const posted = await item.repo.withAccess(added);
    if (!isInsider(posted))
      throw new GitHubError("github_auth", `${login} is not a collaborator on ${item.repo.name}`);
    const comments = including(await item.repo.comments(item.number), posted);
    const first = holdingLease(comments, Date.now());
    if (first && first.id < lease.id) throw heldBy(item, first);
    mayHaveAssigned = !hasName(before.issue.assignees, login);
    return { lease, thread: { issue: await assign(item, login), comments } };
  } catch (error) {
    if (lease === undefined && codeOf(error) !== "github_unavailable") throw error;
    await rollBack(item, claimant, lease, mayHaveAssigned).catch(() => {
      throw amended(error, { hint: LEFT_BEHIND, fields: { own_lease_comment_id: lease?.id } });
    });
    throw error;
  }
}

async function assign({ id, repo, number }: Item, login: string): Promise<Issue> {
  // An app cannot be assigned, so its lease alone holds the item.
  if (login.endsWith("[bot]")) return repo.issue(number);
  for (let tries = 0; tries < 2; tries++) {
    const issue = await repo.assign(number, login);
    if (hasName(issue.assignees, login)) return issue;
  }
  throw new GitHubError("github_auth", `GitHub did not assign ${login} to ${id}, which needs push access`);
}

async function rollBack(
  item: Item,
  claimant: Claimant,
  posted: Lease | undefined,
  assigned: boolean,
): Promise<void> {
  if (assigned) await unassign(item, claimant.login);
  const lease = posted ?? leasesOf(claimant, await item.repo.comments(item.number)).at(-1);
  if (lease) await supersede(item, lease);
}

function heldBy(item: Item, { id, record }: Lease): Error {
  return conflict(`${item.id} is claimed by ${record.holder} (lease comment ${id})`, {
    hint: "Skip it, unless you took that claim yourself: then continue or release it with --lease-comment-id.",
    fields: { holder: record.holder, lease_comment_id: id },
  });
}
