// What the stand-in knows. Tests set it up and inspect it directly.

export interface Account {
  login: string;
  /** `MEMBER`, `NONE` and so on. A private member has `push`, yet shows as `CONTRIBUTOR` or `NONE`. */
  association: string;
  /** Without it, GitHub drops changes to labels and assignees and says nothing. */
  push: boolean;
}

export interface StoredComment {
  id: number;
  author: string;
  body: string;
  createdAt: string;
  /** Its place on the timeline, which whole seconds cannot give. */
  eventsBefore: number;
}

export type StoredEvent =
  | { event: "labeled" | "unlabeled"; id: number; actor: string; createdAt: string; label: string }
  | { event: "closed" | "reopened"; id: number; actor: string; createdAt: string }
  | { event: "cross-referenced"; actor: string; createdAt: string; source: StoredIssue };

export interface StoredIssue {
  /** `OWNER/REPO`. */
  repo: string;
  number: number;
  title: string;
  body: string | null;
  author: string;
  state: "open" | "closed";
  stateReason: string | null;
  labels: string[];
  assignees: string[];
  comments: StoredComment[];
  events: StoredEvent[];
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  pullRequest?: { mergedAt: string | null };
  parent?: StoredIssue;
  /** How many open issues block it. */
  blockedBy: number;
  closedBlockers?: StoredIssue[];
}

export const REPO = "acme/shop";
/** The account that requests come from unless a test picks another. */
export const OPERATOR = "op-one";
/** An account with no part in the repository. Every other login is a member who can push. */
export const OUTSIDER = "passer-by";

/** GitHub's form of a time: UTC, in whole seconds. */
export function timestamp(instant: number = Date.now()): string {
  return new Date(instant).toISOString().replace(/\.\d+Z$/, "Z");
}

export function sameName(left: string, right: string): boolean {
  return left.toLowerCase() === right.toLowerCase();
}

export class Model {
  readonly issues: StoredIssue[] = [];
  /** The labels that exist. */
  readonly labels: string[] = [];
  /** The default branch's files. */
  readonly files = new Map<string, string>();
  readonly accounts: Account[] = [{ login: OUTSIDER, association: "NONE", push: false }];
  // Real ids no longer fit in 32 bits.
  #lastCommentId = 5_000_000_000;
  #lastEventId = 20_000_000_000;

  account(login: string): Account {
    const association = login.endsWith("[bot]") ? "NONE" : "MEMBER";
    return (
      this.accounts.find((account) => sameName(account.login, login)) ?? { login, association, push: true }
    );
  }

  /** Unless `createdAt` is given, an issue is older than those with higher numbers. */
  addIssue(fields: Partial<StoredIssue> = {}): StoredIssue {
    const number = fields.number ?? (this.issues.at(-1)?.number ?? 0) + 1;
    const createdAt = fields.createdAt ?? timestamp(Date.UTC(2026, 0, 1, 0, number));
    const issue: StoredIssue = {
      repo: REPO,
      number,
      title: `Issue ${number}`,
      body: null,
      author: OPERATOR,
      state: "open",
      stateReason: null,
      assignees: [],
      comments: [],
      events: [],
      createdAt,
      updatedAt: createdAt,
      closedAt: null,
      blockedBy: 0,
      ...fields,
      labels: (fields.labels ?? []).map((label) => this.ensureLabel(label)),
    };
    this.issues.push(issue);
    return issue;
  }

  addComment(
    issue: StoredIssue,
    body: string,
    author: string = OPERATOR,
    createdAt: string = timestamp(),
  ): StoredComment {
    const comment = { id: ++this.#lastCommentId, author, body, createdAt, eventsBefore: issue.events.length };
    issue.comments.push(comment);
    issue.updatedAt = createdAt;
    return comment;
  }

  /** Replaces an issue's labels, and records each change on its timeline. */
  setLabels(issue: StoredIssue, names: readonly string[], actor: string = OPERATOR): void {
    const labels = [...new Set(names.map((name) => this.ensureLabel(name)))];
    const createdAt = timestamp();
    for (const label of new Set([...issue.labels, ...labels])) {
      if (issue.labels.includes(label) === labels.includes(label)) continue;
      const event = labels.includes(label) ? "labeled" : "unlabeled";
      issue.events.push({ event, id: ++this.#lastEventId, actor, createdAt, label });
    }
    issue.labels = labels;
    issue.updatedAt = createdAt;
  }

  /** Closes or reopens an issue, and records that on its timeline. */
  setState(issue: StoredIssue, state: StoredIssue["state"], actor: string = OPERATOR): void {
    if (state === issue.state) return;
    const event = state === "closed" ? "closed" : "reopened";
    issue.events.push({ event, id: ++this.#lastEventId, actor, createdAt: timestamp() });
    issue.state = state;
  }

  /** The stored spelling of a label. Like GitHub, it creates one that does not exist. */
  ensureLabel(name: string): string {
    const known = this.labels.find((label) => sameName(label, name));
    if (known === undefined) this.labels.push(name);
    return known ?? name;
  }
}
