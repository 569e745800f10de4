import { floorOf } from "@watchbill/github/binding";
import { holdingLease } from "@watchbill/github/lease";
import { ellipsize } from "@watchbill/shared/text";
import type { Thread } from "../item.ts";
import { classOf } from "../labels.ts";
import { lastDecision, unansweredBefore } from "../markers.ts";
import type { Policy } from "../policy.ts";
import { type Bucket, intakeBucket, openEscalation, reporterReply } from "../standing.ts";

/** The order at equal age: a ratification frees a worker that is waiting. */
export const ROW_KINDS = ["ratify", "escalated", "intake"] as const;

const EXCERPT_LENGTH = 300;
const INTAKE_QUESTIONS: Readonly<Record<Bucket, string>> = {
  unlabelled: "It has no labels. Where should it go?",
  "needs-triage": "It is marked for triage. Where should it go?",
  "reporter-replied": "The reporter has replied. Where should it go now?",
};

interface Ask {
  kind: (typeof ROW_KINDS)[number];
  question: string;
  asked_by?: string;
  asked_at?: string;
  question_url?: string;
  lane?: string;
  proposed_class?: string;
  /** Earlier questions that are still open. One decision takes the item out of the queue for all of them. */
  also_asked?: { kind: string | undefined; question: string; url: string }[];
  /** A decision that was recorded on this question and left the item with a person. */
  decided?: { verb: string; url: string };
  bucket?: Bucket | "blocker-abandoned";
  excerpt?: string;
  /** The row is news for the operator, and no verb decides it. */
  report_only?: true;
  blockers?: string[];
}

export interface Row extends Ask {
  number: number;
  title: string;
  url: string;
  created_at: string;
  labels: string[];
  work_class: string | null;
  floor: string | null;
  assignees: string[];
  claimed_by: string | null;
}

export function rowFor(
  thread: Thread,
  abandonedBlockers: string[] | undefined,
  policy: Policy,
  now: number,
): Row | undefined {
  const { issue, comments } = thread;
  const ask =
    escalationAsk(thread, policy) ??
    intakeAsk(thread, policy) ??
    (abandonedBlockers && blockerReport(abandonedBlockers));
  return (
    ask && {
      number: issue.number,
      title: issue.title,
      ...ask,
      url: issue.html_url,
      created_at: issue.created_at,
      labels: issue.labels,
      work_class: classOf(issue.labels) ?? null,
      floor: floorOf(issue.labels) ?? null,
      assignees: issue.assignees,
      claimed_by: holdingLease(comments, now)?.record.holder ?? null,
    }
  );
}

function escalationAsk(thread: Thread, policy: Policy): Ask | undefined {
  const escalation = openEscalation(thread, policy);
  if (escalation === undefined) return undefined;
  const { comment } = escalation;
  const decision = lastDecision(thread.comments, comment.id);
  const earlier = unansweredBefore(escalation, thread.comments, policy.trusted).map((other) => ({
    kind: other.kind,
    question: other.question,
    url: other.comment.html_url,
  }));
  return {
    kind: escalation.isRatification ? "ratify" : "escalated",
    question: escalation.question,
    asked_by: comment.user?.login,
    asked_at: comment.created_at,
    question_url: comment.html_url,
    lane: escalation.lane,
    proposed_class: escalation.proposedClass,
    also_asked: earlier.length > 0 ? earlier : undefined,
    decided: decision && { verb: decision.verb, url: decision.comment.html_url },
  };
}

function intakeAsk(thread: Thread, policy: Policy): Ask | undefined {
  const bucket = intakeBucket(thread, policy);
  if (bucket === undefined) return undefined;
  const source = (bucket === "reporter-replied" && reporterReply(thread)) || thread.issue;
  return {
    kind: "intake",
    question: INTAKE_QUESTIONS[bucket],
    bucket,
    excerpt: ellipsize(source.body, EXCERPT_LENGTH),
  };
}

function blockerReport(blockers: string[]): Ask {
  return {
    kind: "intake",
    question: `A blocker was closed without being done (${blockers.join(", ")}). Can this still go ahead?`,
    bucket: "blocker-abandoned",
    report_only: true,
    blockers,
  };
}

export function compareRows(left: Row, right: Row): number {
  return (
    Date.parse(left.created_at) - Date.parse(right.created_at) ||
    ROW_KINDS.indexOf(left.kind) - ROW_KINDS.indexOf(right.kind) ||
    left.number - right.number
  );
}
