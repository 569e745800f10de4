import type { Repository } from "@watchbill/github/repository";
import { hasName, type Issue, isInsider } from "@watchbill/github/shapes";
import { progress } from "@watchbill/shared/cli";
import { itemIn, type Thread } from "../item.ts";
import { defectOf } from "../labels.ts";
import { parseEscalation } from "../markers.ts";
import type { Policy } from "../policy.ts";
import { isTelemetryIssue, isUntriaged } from "../standing.ts";
import { abandonedBlockers } from "./blockers.ts";
import { compareRows, type Row, rowFor } from "./rows.ts";
import { readThreads } from "./threads.ts";

export interface Survey {
  rows: ({ id: string } & Row)[];
  /** Items that have the human label and ask nothing. */
  parked: number[];
  ignored_markers: { number: number; author: string | null; url: string }[];
  mislabelled: { number: number; problem: string }[];
}

export async function survey(
  repo: Repository,
  policy: Policy,
  outsidePullRequests: boolean = false,
): Promise<Survey> {
  const open = new Map<number, Issue>();
  for await (const issue of repo.issues()) {
    if (!issue.pull_request || (outsidePullRequests && !isInsider(await repo.withAccess(issue))))
      open.set(issue.number, issue);
    if (issue.number % 50 === 0) progress(`Reading issues: ${open.size}`);
  }
  const issues = [...open.values()];
  const isGated = (issue: Issue): boolean => hasName(issue.labels, policy.roles.human);
  const abandoned = await abandonedBlockers(
    repo,
    issues.filter((issue) => !hasName(issue.labels, policy.containerLabel)),
  );
  const read = await readThreads(
    repo,
    issues.filter((issue) => isGated(issue) || isUntriaged(issue, policy) || abandoned.has(issue.number)),
  );
  const threads = read.filter((thread) => !isTelemetryIssue(thread, policy.telemetryIssues));
  const now = Date.now();
  const rows = threads
    .flatMap((thread) => rowFor(thread, abandoned.get(thread.issue.number), policy, now) ?? [])
    .sort(compareRows);
  const listed = new Set(rows.map((row) => row.number));
  const gated = threads.filter(({ issue }) => isGated(issue));
  return {
    rows: rows.map((row) => ({ id: itemIn(repo, row.number).id, ...row })),
    parked: gated.map(({ issue }) => issue.number).filter((number) => !listed.has(number)),
    ignored_markers: gated.flatMap((thread) => ignoredMarkers(thread, policy)),
    mislabelled: issues.flatMap(({ number, labels }) => {
      const problem = defectOf(labels, policy.roles);
      return problem === undefined ? [] : [{ number, problem }];
    }),
  };
}

function ignoredMarkers({ issue, comments }: Thread, policy: Policy): Survey["ignored_markers"] {
  return comments
    .filter((comment) => parseEscalation(comment) && !hasName(policy.trusted, comment.user?.login ?? ""))
    .map((comment) => ({ number: issue.number, author: comment.user?.login ?? null, url: comment.html_url }));
}
