// Keeps one status comment for each instance of a lane.

import type { Repository } from "@watchbill/github/repository";
import { type Comment, type Issue, isInsider } from "@watchbill/github/shapes";
import { warn } from "@watchbill/shared/cli";
import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { amended } from "./errors.ts";
import { statusIn, TELEMETRY_TITLE } from "./sentinel.ts";

/** This verb's callers know each failure by a number of its own. */
const TELEMETRY_EXITS = {
  bad_lane: 3,
  bad_instance: 4,
  long_instance: 5,
  bad_repository: 6,
  bad_issue: 7,
  gh_missing: 8,
  bad_body: 9,
  bad_sentinel: 10,
  listing_failed: 11,
  not_created: 12,
  edit_failed: 13,
  read_back_failed: 14,
} as const;

type Failure = keyof typeof TELEMETRY_EXITS;

export function telemetryError(code: Failure, message: string, hint?: string): WatchbillError {
  return new WatchbillError(code, message, { hint, exitCode: TELEMETRY_EXITS[code] });
}

/** Gives a failure of `step` the exit code of `failure`. */
export async function failingAs<T>(failure: Failure, step: Promise<T>): Promise<T> {
  try {
    return await step;
  } catch (error) {
    const exitCode = TELEMETRY_EXITS[codeOf(error) === "gh_missing" ? "gh_missing" : failure];
    throw amended(error, { exitCode });
  }
}

/** The lane's oldest open telemetry issue, which is created if there is none. */
export async function telemetryIssue(repo: Repository, lane: string): Promise<number> {
  const title = TELEMETRY_TITLE + lane;
  const find = async (): Promise<Issue | undefined> => {
    for await (const issue of repo.issues()) {
      if (issue.title === title && !issue.pull_request && isInsider(await repo.withAccess(issue)))
        return issue;
    }
    return undefined;
  };
  const known = await failingAs("listing_failed", find());
  if (known) return known.number;
  const body = `Each running instance of the ${lane} lane keeps one status comment here. This is not a work item.`;
  const created = await failingAs("bad_issue", repo.createIssue({ title, body }));
  // Two instances may both have created one. Each then settles on the older.
  return ((await failingAs("listing_failed", find())) ?? created).number;
}

export interface Upserted {
  comment: Comment;
  created: boolean;
  duplicates: number[];
}

export async function upsertStatus(
  repo: Repository,
  issue: number,
  marker: string,
  body: string,
): Promise<Upserted> {
  // Whoever wrote a comment can rewrite it, so an outsider's is never adopted.
  const list = async (): Promise<Comment[]> =>
    (await repo.comments(issue)).filter(
      (comment) => isInsider(comment) && statusIn(comment.body, marker) !== undefined,
    );
  let found = await failingAs("listing_failed", list());
  const created = found.length === 0;
  if (created) found = await failingAs("not_created", repo.addComment(issue, body).then(list));
  const [first, ...others] = found;
  if (first === undefined) {
    throw telemetryError(
      "not_created",
      `the new status comment on #${issue} is not listed as a collaborator's`,
    );
  }
  await failingAs("edit_failed", repo.editComment(first.id, body));
  const comment = await failingAs("read_back_failed", repo.comment(first.id));
  if (statusIn(comment.body, marker) !== statusIn(body, marker)) {
    throw telemetryError("read_back_failed", `comment ${first.id} does not hold what was written to it`);
  }
  for (const { id } of others) {
    await repo
      .editComment(id, `This duplicate is retired. The status is in comment ${first.id}.`)
      .catch((error: unknown) => warn(`duplicate ${id} is left for the next run: ${messageOf(error)}`));
  }
  return { comment, created, duplicates: others.map(({ id }) => id) };
}
