import { messageOf } from "@watchbill/shared/errors";
import type { Family } from "./family.ts";
import type { Facts, Issue, PullRequest, PullRequestLink } from "./issue.ts";
import { pullRequestsOf } from "./rules/pull-requests.ts";
import { ownsItsChildren, type Row, type Rules, skipRow } from "./rules/skip-table.ts";
import type { Tracker } from "./tracker.ts";

/** One is enough to skip an issue, and a comment could name thousands. */
const PULL_REQUESTS_REPORTED = 5;

export interface Skip {
  key: string;
  row: Row | "unreadable" | "judged" | "no-slot" | "paused";
  evidence: string;
  pull_requests?: PullRequest[];
  /** Whether it stays stuck until a person hears of it. */
  tell: boolean;
}

/** A skip whose pull requests have not been looked up yet. */
export interface Finding extends Omit<Skip, "pull_requests"> {
  links?: readonly PullRequestLink[];
}

export type Assessment = { skip: Finding } | { facts: Facts };

/** Applies the skip table, reading no more than it takes to find one row that holds. */
export async function assess(
  tracker: Tracker,
  family: Family,
  issue: Issue,
  rules: Rules,
): Promise<Assessment> {
  const { key } = issue;
  let facts: Facts = issue;
  for await (facts of tracker.readings(issue, true)) {
    const lineage = skipRow(facts, rules)
      ? undefined
      : await family.lineage(facts, (ancestor) => ownsItsChildren(ancestor, rules));
    const found = skipRow(facts, rules, lineage);
    if (found === undefined) continue;
    const links =
      found.row === "pull-request" ? pullRequestsOf(facts).slice(0, PULL_REQUESTS_REPORTED) : undefined;
    const tell = found.row === "ran-before" || found.row === "label-limit" || lineage?.cycle !== undefined;
    return { skip: { key, ...found, tell, links } };
  }
  return { facts };
}

export function unreadable(key: string, error: unknown): Skip {
  return { key, row: "unreadable", evidence: messageOf(error), tell: true };
}
