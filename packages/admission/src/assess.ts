import { messageOf } from "@watchbill/shared/errors";
import type { GitHub } from "@watchbill/shared/github/client";
import { ellipsize } from "@watchbill/shared/text";
import * as z from "zod/mini";
import type { Family } from "./family.ts";
import type { Facts, Issue, PullRequestLink } from "./issue.ts";
import { pullRequestPath, pullRequestsOf } from "./rules/pull-requests.ts";
import { ownsItsChildren, type Row, type Rules, skipRow } from "./rules/skip-table.ts";
import type { Tracker } from "./tracker.ts";

/** One is enough to skip an issue, and a comment could name thousands. */
const PULL_REQUESTS_REPORTED = 5;

const pullShape = z.object({ state: z.enum(["open", "closed"]), merged_at: z.nullish(z.string()) });

interface PullRequest {
  url: string;
  state: NonNullable<PullRequestLink["state"]> | "unreadable";
  reason?: string;
}

export interface Skip {
  key: string;
  row: Row | "unreadable" | "judged" | "no-slot";
  evidence: string;
  pull_requests?: PullRequest[];
  /** Whether it stays stuck until a person hears of it. */
  tell: boolean;
}

export type Assessment = { skip: Skip } | { facts: Facts };

/** Applies the skip table, reading no more than it takes to find one row that holds. */
export async function assess(
  tracker: Tracker,
  family: Family,
  issue: Issue,
  rules: Rules,
): Promise<Assessment> {
  const { key } = issue;
  let facts: Facts = issue;
  for await (facts of tracker.readings(issue)) {
    const lineage = skipRow(facts, rules)
      ? undefined
      : await family.lineage(facts, (ancestor) => ownsItsChildren(ancestor, rules));
    const found = skipRow(facts, rules, lineage);
    if (found === undefined) continue;
    if (found.row === "pull-request") return { skip: await pullRequestSkip(tracker.github, facts) };
    const tell = found.row === "ran-before" || found.row === "label-limit" || lineage?.cycle !== undefined;
    return { skip: { key, ...found, tell } };
  }
  return { facts };
}

export function unreadable(key: string, error: unknown): Skip {
  return { key, row: "unreadable", evidence: messageOf(error), tell: true };
}

async function pullRequestSkip(github: GitHub, facts: Facts): Promise<Skip> {
  const links = pullRequestsOf(facts).slice(0, PULL_REQUESTS_REPORTED);
  const pulls = await Promise.all(links.map((link) => lookUp(github, link)));
  const evidence = pulls
    .map(({ url, state, reason }) => `pull request ${url} ${state}${reason ? `: ${reason}` : ""}`)
    .join("; ");
  const tell = pulls.some(({ state }) => state !== "open");
  return { key: facts.key, row: "pull-request", evidence, pull_requests: pulls, tell };
}

async function lookUp(github: GitHub, { text, state }: PullRequestLink): Promise<PullRequest> {
  const url = ellipsize(text, 200);
  if (state !== undefined) return { url, state };
  const path = pullRequestPath(text);
  if (path === undefined) return { url, state: "unreadable", reason: "not a pull-request URL" };
  try {
    const pull = await github.get(pullShape, path);
    return { url, state: pull.merged_at ? "merged" : pull.state };
  } catch (error) {
    return { url, state: "unreadable", reason: messageOf(error) };
  }
}
