// Replies as GitHub's published description has them. `check-shapes.ts` compares the two.
import type { Model, StoredComment, StoredEvent, StoredIssue } from "./model.ts";

export const API = "http://api.github.localhost";
const SITE = "https://github.com";
const USER_LINKS = [
  "avatar",
  "events",
  "followers",
  "following",
  "gists",
  "organizations",
  "received_events",
  "repos",
  "starred",
  "subscriptions",
];

function userJson(login: string): object {
  const name = encodeURIComponent(login);
  const url = `${API}/users/${name}`;
  return {
    login,
    id: 1,
    node_id: `U_${name}`,
    type: login.endsWith("[bot]") ? "Bot" : "User",
    site_admin: false,
    gravatar_id: "",
    url,
    html_url: `${SITE}/${name}`,
    ...Object.fromEntries(USER_LINKS.map((link) => [`${link}_url`, `${url}/${link}`])),
  };
}

export function profileJson(login: string): object {
  const since = "2020-01-01T00:00:00Z";
  const blank = {
    name: null,
    bio: null,
    blog: null,
    company: null,
    email: null,
    hireable: null,
    location: null,
  };
  const counts = { followers: 0, following: 0, public_gists: 0, public_repos: 0 };
  return { ...userJson(login), ...blank, ...counts, created_at: since, updated_at: since };
}

export function labelJson(repo: string, name: string): object {
  const url = `${API}/repos/${repo}/labels/${encodeURIComponent(name)}`;
  const unset = { description: null, archived_at: null, archived_by: null };
  return { id: 1, node_id: "LA_1", url, name, color: "ededed", default: false, ...unset };
}

function issueUrl(issue: StoredIssue): string {
  return `${API}/repos/${issue.repo}/issues/${issue.number}`;
}

export function pageUrl(issue: StoredIssue): string {
  return `${SITE}/${issue.repo}/${issue.pullRequest ? "pull" : "issues"}/${issue.number}`;
}

export function nodeId(issue: StoredIssue): string {
  return `I_${issue.repo}_${issue.number}`;
}

export function issueJson(model: Model, issue: StoredIssue): object {
  const url = issueUrl(issue);
  const page = pageUrl(issue);
  const children = model.issues.filter((other) => other.parent === issue);
  const completed = children.filter((child) => child.state === "closed").length;
  const assignees = issue.assignees.map(userJson);
  return {
    id: issue.number,
    node_id: nodeId(issue),
    number: issue.number,
    url,
    html_url: page,
    repository_url: `${API}/repos/${issue.repo}`,
    labels_url: `${url}/labels{/name}`,
    comments_url: `${url}/comments`,
    events_url: `${url}/events`,
    title: issue.title,
    body: issue.body,
    user: userJson(issue.author),
    author_association: model.account(issue.author).association,
    state: issue.state,
    state_reason: issue.stateReason,
    locked: false,
    milestone: null,
    labels: issue.labels.map((name) => labelJson(issue.repo, name)),
    assignee: assignees[0] ?? null,
    assignees,
    comments: issue.comments.length,
    created_at: issue.createdAt,
    updated_at: issue.updatedAt,
    closed_at: issue.closedAt,
    parent_issue_url: issue.parent && issueUrl(issue.parent),
    sub_issues_summary: {
      total: children.length,
      completed,
      percent_completed: Math.round((100 * completed) / (children.length || 1)),
    },
    issue_dependencies_summary: {
      blocked_by: issue.blockedBy,
      total_blocked_by: issue.blockedBy + (issue.closedBlockers?.length ?? 0),
      blocking: 0,
      total_blocking: 0,
    },
    pull_request: issue.pullRequest && {
      url: url.replace("/issues/", "/pulls/"),
      html_url: page,
      diff_url: `${page}.diff`,
      patch_url: `${page}.patch`,
      merged_at: issue.pullRequest.mergedAt,
    },
  };
}

export function commentJson(model: Model, issue: StoredIssue, comment: StoredComment): object {
  return {
    id: comment.id,
    node_id: `IC_${comment.id}`,
    url: `${API}/repos/${issue.repo}/issues/comments/${comment.id}`,
    html_url: `${pageUrl(issue)}#issuecomment-${comment.id}`,
    issue_url: issueUrl(issue),
    body: comment.body,
    user: userJson(comment.author),
    author_association: model.account(comment.author).association,
    created_at: comment.createdAt,
    updated_at: comment.createdAt,
  };
}

/** Events and comments, in the order in which they happened. */
export function timelineJson(model: Model, issue: StoredIssue): object[] {
  const entries = issue.events.map((event) => eventJson(model, issue, event));
  for (const comment of issue.comments.toReversed()) {
    const entry = {
      ...commentJson(model, issue, comment),
      event: "commented",
      actor: userJson(comment.author),
    };
    entries.splice(comment.eventsBefore, 0, entry);
  }
  return entries;
}

function eventJson(model: Model, issue: StoredIssue, event: StoredEvent): object {
  const common = { event: event.event, actor: userJson(event.actor), created_at: event.createdAt };
  if (event.event === "cross-referenced") {
    return {
      ...common,
      updated_at: event.createdAt,
      source: { type: "issue", issue: issueJson(model, event.source) },
    };
  }
  const { id } = event;
  return {
    ...common,
    id,
    node_id: `LE_${id}`,
    url: `${API}/repos/${issue.repo}/issues/events/${id}`,
    label: "label" in event ? { name: event.label, color: "ededed" } : undefined,
    commit_id: null,
    commit_url: null,
    performed_via_github_app: null,
  };
}

export function fileJson(repo: string, path: string, text: string): object {
  const url = `${API}/repos/${repo}/contents/${path}`;
  return {
    type: "file",
    name: path.split("/").at(-1),
    path,
    sha: "0".repeat(40),
    size: Buffer.byteLength(text),
    encoding: "base64",
    content: Buffer.from(text)
      .toString("base64")
      .replace(/.{1,60}/g, "$&\n"),
    url,
    git_url: null,
    html_url: null,
    download_url: null,
    _links: { self: url, git: null, html: null },
  };
}
