// Reads many issues' comments without making a request for each.

import { THREAD_FRAGMENT, threadShape } from "@watchbill/github/comment-nodes";
import type { Repository } from "@watchbill/github/repository";
import type { Comment, Issue } from "@watchbill/github/shapes";
import { progress } from "@watchbill/shared/cli";
import * as z from "zod/mini";
import type { Thread } from "../item.ts";
import { chunks } from "./chunks.ts";

/** Up to this many are read one by one, which draws nothing from the separate GraphQL allowance. */
const FEW = 50;
const ISSUES_PER_QUERY = 50;
const COMMENTS_PER_ISSUE = 100;
const AT_ONCE = 6;

export const THREADS_QUERY: string = `query Threads($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Issue { id comments(first: ${COMMENTS_PER_ISSUE}) { ...thread } }
    ... on PullRequest { id comments(first: ${COMMENTS_PER_ISSUE}) { ...thread } }
  }
}
${THREAD_FRAGMENT}`;

const replyShape = z.object({ nodes: z.array(z.object({ id: z.string(), comments: threadShape })) });

export async function readThreads(repo: Repository, issues: readonly Issue[]): Promise<Thread[]> {
  const wanted = issues.filter((issue) => issue.comments > 0);
  const found = new Map<string, Comment[]>();
  const showProgress = (): void => progress(`Reading comments: ${found.size} of ${wanted.length} issues`);
  for (const batch of wanted.length > FEW ? chunks(wanted, ISSUES_PER_QUERY) : []) {
    showProgress();
    const { nodes } = await repo.github.graphql(replyShape, THREADS_QUERY, {
      ids: batch.map((issue) => issue.node_id),
    });
    for (const { id, comments } of nodes) {
      if (comments === undefined) continue;
      // Who wrote a comment matters only in a thread with a marker or a note, and asking costs requests.
      const hasMarks = comments.some(({ body }) => /<!--|^\s*\*/.test(body));
      found.set(id, hasMarks ? await repo.eachWithAccess(comments) : comments);
    }
  }
  for (const group of chunks(
    wanted.filter((issue) => !found.has(issue.node_id)),
    AT_ONCE,
  )) {
    showProgress();
    await Promise.all(
      group.map(async (issue) => found.set(issue.node_id, await repo.comments(issue.number))),
    );
  }
  return issues.map((issue) => ({ issue, comments: found.get(issue.node_id) ?? [] }));
}
