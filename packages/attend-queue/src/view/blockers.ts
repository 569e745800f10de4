// GitHub counts any closed blocker as out of the way, even one whose work was never done.

import type { Repository } from "@watchbill/github/repository";
import type { Issue } from "@watchbill/github/shapes";
import { warn } from "@watchbill/shared/cli";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import * as z from "zod/mini";
import { chunks } from "./chunks.ts";

const ISSUES_PER_QUERY = 100;
const ABANDONED = ["NOT_PLANNED", "DUPLICATE"];

export const BLOCKERS_QUERY: string = `query Blockers($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Issue { number blockedBy(first: 100) { nodes { url stateReason } } }
  }
}`;

const blockerShape = z.nullable(z.object({ url: z.string(), stateReason: z.nullable(z.string()) }));
const replyShape = z.object({
  nodes: z.array(z.object({ number: z.int(), blockedBy: z.object({ nodes: z.array(blockerShape) }) })),
});

/** By issue number, the URLs of blockers that were closed as not planned or as duplicates. */
export async function abandonedBlockers(
  repo: Repository,
  issues: readonly Issue[],
): Promise<Map<number, string[]>> {
  const found = new Map<number, string[]>();
  for (const batch of chunks(issues.filter(hasClosedBlocker), ISSUES_PER_QUERY)) {
    try {
      const ids = batch.map((issue) => issue.node_id);
      const { nodes } = await repo.github.graphql(replyShape, BLOCKERS_QUERY, { ids });
      for (const { number, blockedBy } of nodes) {
        const urls = blockedBy.nodes.flatMap((blocker) =>
          blocker && ABANDONED.includes(blocker.stateReason ?? "") ? blocker.url : [],
        );
        if (urls.length > 0) found.set(number, urls);
      }
    } catch (error) {
      // A blocker in a repository that the account cannot read must not hide every question for good.
      if (codeOf(error) !== "github_rejected" && codeOf(error) !== "github_not_found") throw error;
      warn(`some issues with an abandoned blocker may not be listed: ${messageOf(error)}`);
    }
  }
  return found;
}

function hasClosedBlocker({ pull_request, issue_dependencies_summary: summary }: Issue): boolean {
  return !pull_request && (summary?.total_blocked_by ?? 0) > (summary?.blocked_by ?? 0);
}
