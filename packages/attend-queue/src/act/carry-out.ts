// One row, whole: claim, comment, change the labels, verify, clear the assignee, release. The claim is
// held until the labels have landed, or another session could take a row that still looks open.
import type { Lease } from "@watchbill/github/lease";
import type { Comment } from "@watchbill/github/shapes";
import { Refusal } from "../errors.ts";
import { type Item, including, readThread, type Thread } from "../item.ts";
import { type Claimant, checkFree, claim, leasesOf } from "../lease/claim.ts";
import { checkHolds, findOwnLease, letGo } from "../lease/handle.ts";
import { currentEscalation } from "../markers.ts";
import type { Policy } from "../policy.ts";
import { type Decision, digest, keyOf } from "./decision.ts";
import { checkLabelsExist, checkUndoesNothing, settleLabels } from "./edit.ts";
import { type Plan, planFor } from "./plan.ts";

export interface Manner {
  /** Names the lock that the caller holds. A run takes over a lease only from a run that held the same. */
  lockName: string;
  /** A claim that the caller took beforehand. */
  leaseCommentId?: number;
  dryRun?: boolean;
}

export interface Carried {
  /** What there was to do at the start. */
  plan: Plan;
  steps: string[];
  labels: string[];
  comment?: Comment;
}

export async function carryOut(
  item: Item,
  decision: Decision,
  policy: Policy,
  manner: Manner,
): Promise<Carried> {
  const { term } = policy;
  const login = policy.login ?? (await item.repo.github.login());
  const claimant: Claimant = { login, term, token: digest(keyOf(decision), manner.lockName) };
  let thread = await readThread(item);
  const given = await findOwnLease(item, thread.comments, manner.leaseCommentId, login);
  let leases = given ? [given] : leasesOf(claimant, thread.comments);
  // The operator decided on what was there when the claim was taken, or failing that, on what is there now.
  const seenUpTo = (leases[0] ?? thread.comments.at(-1))?.id ?? 0;
  const planOn = (current: Thread): Plan => {
    checkNoNewQuestion(item, current, policy, seenUpTo);
    return planFor(decision, current, policy);
  };

  try {
    const plan = planOn(thread);
    if (plan.recorded && plan.edit) await checkUndoesNothing(item, plan.edit, plan.recorded);
    const hasWork = plan.draft !== undefined || plan.edit !== undefined;
    if (hasWork && given) checkHolds(item, thread.comments, given);
    const mustClaim = hasWork && !given && checkFree(item, thread, claimant) === undefined;
    await checkLabelsExist(item, plan.edit);
    const steps = stepsOf(plan, mustClaim, leases);
    let { labels, recorded: comment } = plan;
    if (manner.dryRun) return { plan, steps, labels, comment };

    if (hasWork) {
      if (!given) {
        ({ thread } = await claim(item, thread, claimant));
        leases = leasesOf(claimant, thread.comments);
      }
      const { draft, recorded } = planOn(thread);
      comment = draft === undefined ? recorded : await item.repo.addComment(item.number, draft);
      thread = await readThread(item);
      const comments = including(thread.comments, comment && (await item.repo.withAccess(comment)));
      ({ labels } = await settleLabels(item, thread.issue, (issue) => planOn({ issue, comments }).edit));
    }
    await letGo(item, thread.comments, leases);
    return { plan, steps, labels, comment };
  } catch (error) {
    // After any other failure the claim stays, and keeps the half-done row for the next run.
    if (error instanceof Refusal && !given && !manner.dryRun) await letGo(item, thread.comments, leases);
    throw error;
  }
}

function stepsOf({ draft, edit }: Plan, mustClaim: boolean, leases: readonly Lease[]): string[] {
  const mustRelease = mustClaim || leases.some(({ record }) => !record.superseded_at);
  return [
    ...(mustClaim ? ["claim"] : []),
    ...(draft ? ["comment"] : []),
    ...(edit ? ["edit", "verify"] : []),
    ...(mustRelease ? ["unassign", "release"] : []),
  ];
}

function checkNoNewQuestion(item: Item, { comments }: Thread, policy: Policy, seenUpTo: number): void {
  const question = currentEscalation(comments, policy.trusted)?.comment;
  if (question === undefined || question.id <= seenUpTo) return;
  throw new Refusal("question_changed", `${item.id} has a newer question: ${question.html_url}`, {
    hint: "Put that to the operator. If you hold a claim, end it with `release --unassign` and take a new one.",
  });
}
