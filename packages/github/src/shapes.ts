// The parts of GitHub's replies that we read. Everything else is dropped.
import * as z from "zod/mini";

const text = z.pipe(
  z.nullish(z.string()),
  z.transform((value) => value ?? ""),
);

export const userShape = z.object({ login: z.string(), type: z.optional(z.string()) });

/** The user is null once the account has been deleted. */
const authored = { user: z.nullable(userShape), author_association: z.optional(z.string()) };

/** A label's name. */
export const labelShape = z.pipe(
  z.union([z.string(), z.object({ name: z.string() })]),
  z.transform((label) => (typeof label === "string" ? label : label.name)),
);

export const issueShape = z.object({
  ...authored,
  number: z.int(),
  node_id: z.string(),
  title: z.string(),
  body: text,
  state: z.string(),
  state_reason: z.nullish(z.string()),
  html_url: z.string(),
  repository_url: z.string(),
  labels: z.array(labelShape),
  /** Logins. */
  assignees: z.pipe(
    z.nullish(z.array(userShape)),
    z.transform((users) => (users ?? []).map((user) => user.login)),
  ),
  /** How many there are. */
  comments: z.int(),
  created_at: z.string(),
  updated_at: z.string(),
  closed_at: z.nullish(z.string()),
  /** Present on a pull request, which GitHub lists among the issues. */
  pull_request: z.optional(z.object({ merged_at: z.nullish(z.string()) })),
  parent_issue_url: z.nullish(z.string()),
  sub_issues_summary: z.nullish(z.object({ total: z.int(), completed: z.int() })),
  /** `blocked_by` counts the open blockers, and the total the closed ones too. */
  issue_dependencies_summary: z.nullish(z.object({ blocked_by: z.int(), total_blocked_by: z.int() })),
});

export const commentShape = z.object({
  ...authored,
  id: z.int(),
  body: text,
  html_url: z.string(),
  created_at: z.string(),
});

export const timelineEventShape = z.object({
  event: z.optional(z.string()),
  /** On `commented`, it is the comment's. */
  id: z.nullish(z.number()),
  created_at: z.nullish(z.string()),
  actor: z.nullish(userShape),
  /** On `labeled` and `unlabeled`. */
  label: z.optional(labelShape),
  /** On `cross-referenced`. */
  source: z.nullish(z.object({ issue: z.optional(issueShape) })),
});

export type Issue = z.output<typeof issueShape>;
export type Comment = z.output<typeof commentShape>;
export type TimelineEvent = z.output<typeof timelineEventShape>;
export type Authored = Pick<Comment, "user" | "author_association">;

/** Anyone can comment on a public repository. Only its own people and installed apps count. */
export function isInsider({ user, author_association = "" }: Authored): boolean {
  return user?.type === "Bot" || ["OWNER", "MEMBER", "COLLABORATOR"].includes(author_association);
}

/** GitHub ignores case in logins, labels and repository names. */
export function sameName(left: string | undefined, right: string): boolean {
  return left?.toLowerCase() === right.toLowerCase();
}

export function hasName(names: readonly string[], name: string): boolean {
  return names.some((candidate) => sameName(candidate, name));
}
