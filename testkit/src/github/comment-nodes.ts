import type { Model, StoredIssue } from "./model.ts";
import { pageUrl } from "./shapes.ts";

/** GraphQL's answer to `comments(first: 100) { ...thread }`. */
export function threadJson(model: Model, issue: StoredIssue): object {
  const nodes = issue.comments.slice(0, 100).map(({ id, body, author, createdAt }) => ({
    fullDatabaseId: String(id),
    body,
    createdAt,
    url: `${pageUrl(issue)}#issuecomment-${id}`,
    authorAssociation: model.account(author).association,
    author: { __typename: author.endsWith("[bot]") ? "Bot" : "User", login: author.replace("[bot]", "") },
  }));
  return { pageInfo: { hasNextPage: issue.comments.length > 100 }, nodes };
}
