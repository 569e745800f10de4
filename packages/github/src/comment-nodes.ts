// Comments as GraphQL gives them, turned into the form that the REST API uses.
import * as z from "zod/mini";
import type { Comment } from "./shapes.ts";

/** Append it to a query, and select `comments(first: N) { ...thread }`. */
export const THREAD_FRAGMENT: string = `fragment thread on IssueCommentConnection {
  pageInfo { hasNextPage }
  nodes { fullDatabaseId body url createdAt authorAssociation author { __typename login } }
}`;

const nodeShape = z.object({
  fullDatabaseId: z.string(),
  body: z.string(),
  url: z.string(),
  createdAt: z.string(),
  authorAssociation: z.string(),
  author: z.nullable(z.object({ __typename: z.string(), login: z.string() })),
});

/** All the comments, or undefined if there are more than the query asked for. */
export const threadShape = z.pipe(
  z.object({ pageInfo: z.object({ hasNextPage: z.boolean() }), nodes: z.array(nodeShape) }),
  z.transform(({ pageInfo, nodes }) => (pageInfo.hasNextPage ? undefined : nodes.map(toComment))),
);

function toComment({ author, ...node }: z.output<typeof nodeShape>): Comment {
  return {
    id: Number(node.fullDatabaseId),
    body: node.body,
    html_url: node.url,
    created_at: node.createdAt,
    author_association: node.authorAssociation,
    // GraphQL leaves the suffix off an app's login. Without it, an app could pass for the user of that name.
    user: author && {
      type: author.__typename,
      login: author.login + (author.__typename === "Bot" ? "[bot]" : ""),
    },
  };
}
