// An issue as the rules see it, whichever tracker it came from.

export const SETTABLE_STATUSES = ["todo", "backlog", "icebox"] as const;
export type SettableStatus = (typeof SETTABLE_STATUSES)[number];

/** Most urgent first. Null is no priority. */
export const PRIORITIES = [0, 1, 2, 3, null] as const;

/** What one row of a list shows. */
export interface Issue {
  key: string;
  title: string;
  status: string;
  priority: number | null;
  labels: readonly string[];
  assignees: readonly string[];
  parent: string | undefined;
  children: number;
}

export interface Remark {
  author: string;
  at: string;
  text: string;
  /** Set when the author is not one of the project's own people or apps. */
  outsider?: true;
}

export type PullState = "open" | "merged" | "closed";

export interface PullRequestLink {
  /** A URL, or whatever the issue has in place of one. */
  text: string;
  /** Where the tracker has already said. */
  state?: PullState;
}

export interface PullRequest {
  url: string;
  state: PullState | "unreadable";
  reason?: string;
}

/** What further reads have found. A field is absent when it is not so, or not yet known. */
export interface Facts extends Issue {
  /** A sign that someone is designing it now, such as an open ask. */
  openDesign?: string;
  /** The latest change to its design. */
  designChange?: { what: string; at: number };
  /** A sign that it was handed over earlier. */
  earlierRun?: string;
  /** A claim that has not lapsed. */
  claim?: { holder: string; evidence: string };
  /** A route that may reach someone. */
  route?: string;
  /** Pull requests that the tracker links to it. */
  links?: readonly PullRequestLink[];
  remarks?: readonly Remark[];
  /** What references such as `#12` have proved to be: a pull request, or null for an issue. */
  numbered?: ReadonlyMap<string, PullRequestLink | null>;
  /** Its description, or how to read that. */
  spec?: string;
  /** Whether it has the comment that announces a take. */
  announced?: boolean;
  /** Why the tracker would refuse one more label. */
  labelLimit?: string;
}

export function isParked({ status }: Issue): boolean {
  return status === "backlog" || status === "icebox";
}
