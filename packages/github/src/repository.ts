import { UsageError } from "@watchbill/shared/errors";
import * as z from "zod/mini";
import type { GitHub, Query } from "./client.ts";
import {
  type Comment,
  commentShape,
  type Issue,
  issueShape,
  labelShape,
  type TimelineEvent,
  timelineEventShape,
} from "./shapes.ts";

export const MAX_BODY_LENGTH = 65_536;

/** `OWNER/REPO`, with no part that would climb out of an API path. */
export function isRepositoryName(name: string): boolean {
  return /^[\w.-]+\/[\w.-]+$/.test(name) && !/(^|\/)\.\.?(\/|$)/.test(name);
}

/** The named repository, else the one that `gh` picks here: `GH_REPO`, its default, or a git remote. */
export async function openRepository(github: GitHub, name?: string): Promise<Repository> {
  if (name !== undefined) return new Repository(github, name);
  const { full_name } = await github.get(z.object({ full_name: z.string() }), "repos/{owner}/{repo}");
  return new Repository(github, full_name);
}

export interface IssueEdit {
  /** Replaces the whole set. Without push access GitHub ignores it, so check the result. */
  labels?: readonly string[];
  state?: "open" | "closed";
  state_reason?: string;
}

/** One repository's issues. Each method is one request, or one a page. */
export class Repository {
  readonly github: GitHub;
  /** `OWNER/REPO`. */
  readonly name: string;
  /** The start of its API paths. */
  readonly path: string;

  constructor(github: GitHub, name: string) {
    if (!isRepositoryName(name)) {
      throw new UsageError(`expected a repository as OWNER/REPO, but got ${JSON.stringify(name)}`);
    }
    this.github = github;
    this.name = name;
    this.path = `repos/${name}`;
  }

  /** Open ones, oldest first, unless `query` says otherwise. Pull requests are among them. */
  issues(query: Query = {}): AsyncGenerator<Issue> {
    const defaults = { state: "open", sort: "created", direction: "asc" };
    return this.github.each(issueShape, `${this.path}/issues`, { ...defaults, ...query });
  }

  /** The oldest 100 open issues with these words in the title. The search lags behind writes. */
  async *issuesTitled(words: string): AsyncGenerator<Issue> {
    const q = `repo:${this.name} is:issue is:open in:title "${words}"`;
    const search = new URLSearchParams({ q, sort: "created", order: "asc", per_page: "100" });
    yield* (await this.github.get(z.object({ items: z.array(issueShape) }), `search/issues?${search}`)).items;
  }

  issue(number: number): Promise<Issue> {
    return this.github.get(issueShape, `${this.path}/issues/${number}`);
  }

  createIssue(fields: { title: string; body: string; labels?: readonly string[] }): Promise<Issue> {
    return this.github.send(issueShape, "POST", `${this.path}/issues`, fields);
  }

  editIssue(number: number, edit: IssueEdit): Promise<Issue> {
    return this.github.send(issueShape, "PATCH", `${this.path}/issues/${number}`, edit);
  }

  /** GitHub ignores a login that it will not assign, so check the result. */
  assign(number: number, login: string): Promise<Issue> {
    return this.github.send(issueShape, "POST", `${this.path}/issues/${number}/assignees`, {
      assignees: [login],
    });
  }

  unassign(number: number, login: string): Promise<Issue> {
    return this.github.send(issueShape, "DELETE", `${this.path}/issues/${number}/assignees`, {
      assignees: [login],
    });
  }

  /** Oldest first. */
  comments(number: number): Promise<Comment[]> {
    return this.github.list(commentShape, `${this.path}/issues/${number}/comments`);
  }

  /** It may be on any of the repository's issues. */
  comment(id: number): Promise<Comment> {
    return this.github.get(commentShape, `${this.path}/issues/comments/${id}`);
  }

  addComment(number: number, body: string): Promise<Comment> {
    return this.github.send(commentShape, "POST", `${this.path}/issues/${number}/comments`, { body });
  }

  editComment(id: number, body: string): Promise<Comment> {
    return this.github.send(commentShape, "PATCH", `${this.path}/issues/comments/${id}`, { body });
  }

  timeline(number: number): Promise<TimelineEvent[]> {
    return this.github.list(timelineEventShape, `${this.path}/issues/${number}/timeline`);
  }

  /** The labels that exist. GitHub creates any other that an issue is given. */
  labels(): Promise<string[]> {
    return this.github.list(labelShape, `${this.path}/labels`);
  }
}
