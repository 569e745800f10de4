// What is left to do for a decision follows from the item alone, so a second run needs no local state.
import { floorOf } from "@watchbill/github/binding";
import { type Comment, sameName } from "@watchbill/github/shapes";
import { Refusal } from "../errors.ts";
import type { Thread } from "../item.ts";
import { isClassLabel, route } from "../labels.ts";
import { currentEscalation, lastDecision } from "../markers.ts";
import type { Policy } from "../policy.ts";
import { isTelemetryIssue, isUntriaged, openEscalation, reporterReply } from "../standing.ts";
import { composeComment } from "./comment.ts";
import { type Decision, keyOf, routingFor } from "./decision.ts";
import { type Edit, editBetween } from "./edit.ts";

export interface Plan {
  /** The comment still to post. */
  draft?: string;
  /** The comment, if it has been posted. */
  recorded?: Comment;
  /** The labels that the item should end with. */
  labels: string[];
  edit?: Edit;
}

/** Throws a Refusal if the decision does not fit the item. */
export function planFor(decision: Decision, thread: Thread, policy: Policy): Plan {
  const { issue } = thread;
  const recorded = recordOf(decision, thread, policy);
  if (recorded === undefined) checkFits(decision, thread, policy);
  const labels = route(issue.labels, routingFor(decision, issue), policy.roles);
  const lifted = floorOf(issue.labels.filter(isClassLabel));
  if (decision.text === "" && lifted !== undefined && floorOf(labels) === undefined) {
    throw new Refusal(
      "reason_required",
      `taking ${lifted} off #${issue.number} needs the operator's reason`,
      {
        hint: "Pass it with --body.",
      },
    );
  }
  return {
    draft: recorded ? undefined : composeComment(decision, issue, labels, openEscalation(thread, policy)),
    recorded,
    labels,
    edit: editBetween(issue, labels, decision.outcome === "close"),
  };
}

/** An earlier run's comment. The same words in reply to an earlier question are not it. */
function recordOf(decision: Decision, thread: Thread, policy: Policy): Comment | undefined {
  const asked = currentEscalation(thread.comments, policy.trusted)?.comment.id ?? 0;
  const replied = decision.outcome === "needs-info" ? (reporterReply(thread)?.id ?? 0) : 0;
  const last = lastDecision(thread.comments, Math.max(asked, replied));
  return last?.key === keyOf(decision) && sameName(policy.login, last.comment.user?.login ?? "")
    ? last.comment
    : undefined;
}

function checkFits({ verb }: Decision, thread: Thread, policy: Policy): void {
  const name = `#${thread.issue.number}`;
  checkIsWork(thread, policy.telemetryIssues);
  const escalation = openEscalation(thread, policy);
  if (escalation !== undefined) {
    const expected = escalation.isRatification ? "ratify" : "answer";
    if (verb === expected || verb === "decline") return;
    const kind = escalation.isRatification ? "a ratification" : "an answer";
    throw new Refusal("wrong_verb", `${name} is waiting for ${kind}`, {
      hint: `Use \`${expected}\` or \`decline\`.`,
    });
  }
  if (verb !== "triage") {
    throw new Refusal("not_escalated", `${name} has no open question from a trusted login`, {
      hint: `An open question has the ${policy.roles.human} label and a marker. \`attend-queue view\` lists them; --trust adds a login.`,
    });
  }
  if (!isUntriaged(thread.issue, policy)) {
    throw new Refusal("already_triaged", `${name} is already triaged`, {
      hint: "Label it needs-triage to route it again.",
    });
  }
}

export function checkIsWork(thread: Thread, telemetryIssues: readonly number[]): void {
  const { number, state } = thread.issue;
  if (state !== "open") throw new Refusal("closed", `#${number} is closed`, { hint: "Reopen it first." });
  if (isTelemetryIssue(thread, telemetryIssues)) {
    throw new Refusal("not_a_work_item", `#${number} holds a lane's telemetry, and is never in the queue`);
  }
}
