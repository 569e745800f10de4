import { codeOf, UsageError } from "@watchbill/shared/errors";
import * as z from "zod/mini";
import type { GitHub, Query } from "./client.ts";
import {
  type Authored,
  type Comment,
  commentShape,
  type Issue,
  isInsider,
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

const permissionShape = z.object({ permission: z.string(), role_name: z.nullish(z.string()) });

export interface IssueEdit {
  /** Replaces the whole set. Without push access GitHub ignores it, so check the result. */
  labels?: readonly string[];
  state?: "open" | "closed";
  state_reason?: string;
}

/** One repository's issues. Each method is one request, or one a page, plus those of `withAccess`. */
export class Repository {
  readonly github: GitHub;
  /** `OWNER/REPO`. */
  readonly name: string;
  /** The start of its API paths. */
  readonly path: string;
  readonly #access = new Map<string, Promise<boolean>>();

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
  async comments(number: number): Promise<Comment[]> {
    return this.eachWithAccess(
      await this.github.list(commentShape, `${this.path}/issues/${number}/comments`),
    );
  }

  /** It may be on any of the repository's issues. */
  async comment(id: number): Promise<Comment> {
    return this.withAccess(await this.github.get(commentShape, `${this.path}/issues/comments/${id}`));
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

  /**
   * The entry, marked as a collaborator's if its author has access. To most app tokens, someone whose
   * membership of the organisation is private looks like a stranger. It costs one request a stranger.
   */
  async withAccess<T extends Authored>(entry: T): Promise<T> {
    if (entry.user === null || isInsider(entry)) return entry;
    const { login } = entry.user;
    if (!this.#access.has(login)) this.#access.set(login, this.#hasAccess(login));
    return (await this.#access.get(login)) ? { ...entry, author_association: "COLLABORATOR" } : entry;
  }

  async eachWithAccess<T extends Authored>(entries: readonly T[]): Promise<T[]> {
    const marked: T[] = [];
    for (const entry of entries) marked.push(await this.withAccess(entry));
    return marked;
  }

  async #hasAccess(login: string): Promise<boolean> {
    const path = `${this.path}/collaborators/${encodeURIComponent(login)}/permission`;
    const found = await this.github.find(permissionShape, path).catch((error: unknown) => {
      // A token that may only read cannot ask.
      if (codeOf(error) === "github_auth") return undefined;
      throw error;
    });
    // Everyone can read a public repository.
    return found?.permission === "admin" || found?.permission === "write" || found?.role_name === "triage";
  }
}
