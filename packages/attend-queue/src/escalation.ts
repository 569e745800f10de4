import type { Roles } from "@watchbill/github/binding";
import { holdingLease } from "@watchbill/github/lease";
import { type Comment, type Issue, sameName } from "@watchbill/github/shapes";
import { warn } from "@watchbill/shared/cli";
import { checkLabelsExist, type Edit, editBetween, settleLabels } from "./act/edit.ts";
import { checkIsWork } from "./act/plan.ts";
import { type Item, readThread } from "./item.ts";
import { classLabel, route } from "./labels.ts";
import { findOwnLease, letGo } from "./lease/handle.ts";
import { checkLength, disclaimer, escalationMarker, lastDecision, parseEscalation } from "./markers.ts";
import type { WorkClass } from "./vocabulary.ts";

export interface Question {
  text: string;
  lane: string;
  kind: string;
  proposedClass?: WorkClass;
  operatorWords?: boolean;
  /** The worker's own claim, which is given up so that the operator can take the row. */
  leaseCommentId?: number;
}

export interface Escalated {
  comment: Comment;
  /** False if an earlier run had posted it. */
  posted: boolean;
  labels: string[];
}

/** The marker goes before the label: the other way round, an older question could show as open. */
export async function escalate(
  item: Item,
  question: Question,
  roles: Roles,
  telemetryIssues: readonly number[],
): Promise<Escalated> {
  const { repo, number } = item;
  const body = composeQuestion(question);
  const [thread, login] = await Promise.all([readThread(item), repo.github.loginIfKnown()]);
  const { comments } = thread;
  const editFor = (issue: Issue): Edit | undefined =>
    editBetween(issue, route(issue.labels, { to: "person" }, roles));
  checkIsWork(thread, telemetryIssues);
  await checkLabelsExist(item, editFor(thread.issue));
  const lease = await findOwnLease(item, comments, question.leaseCommentId, login);

  const isOurs = ({ user }: Comment): boolean =>
    login === undefined ? user?.type === "Bot" : sameName(user?.login, login);
  const newest = comments.findLast((comment) => isOurs(comment) && parseEscalation(comment));
  const earlier = newest?.body === body && !lastDecision(comments, newest.id) ? newest : undefined;
  const comment = earlier ?? (await repo.addComment(number, body));
  const { labels } = await settleLabels(item, await repo.issue(number), editFor);

  const holding = holdingLease(comments, Date.now());
  if (lease) await letGo(item, comments, [lease]);
  if (holding && holding.id !== lease?.id) {
    warn(
      `nobody can answer while lease ${holding.id} holds ${item.id}; if it is yours, add --lease-comment-id ${holding.id} and run this again`,
    );
  }
  return { comment, posted: earlier === undefined, labels };
}

function composeQuestion({ text, lane, kind, proposedClass, operatorWords }: Question): string {
  const paragraphs = [
    !operatorWords && disclaimer(lane),
    proposedClass && `Proposed work class: ${classLabel(proposedClass)}`,
    text,
  ];
  return checkLength(`${escalationMarker(lane, kind)}\n${paragraphs.filter(Boolean).join("\n\n")}`);
}
