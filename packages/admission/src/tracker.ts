import type { GitHub } from "@watchbill/github/client";
import { codeOf } from "@watchbill/shared/errors";
import type { Facts, Issue, SettableStatus } from "./issue.ts";
import type { State } from "./state.ts";

/** A call that only the agent's own `legion` tool has the right to make. */
export interface ToolCall {
  tool: "legion";
  arguments: { op: "set_status"; issue: string; status: SettableStatus };
}

/** How a handed-over issue ended. */
export interface Closure {
  issue: Issue;
  /** The pull requests that merged. */
  merged: readonly string[];
  reason: string | undefined;
}

/** The words in which the trackers differ. */
export interface Wording {
  /** Who works a handed-over issue, as the subject of a sentence. */
  workers: string;
  /** Where a person assigns an issue. */
  assignFrom: string;
  reportTitle: string;
}

/** All that the rules need of Dispatch or GitHub. A read that fails throws. */
export interface Tracker {
  readonly project: string;
  /** The label that hands an issue over. */
  readonly label: string;
  readonly wording: Wording;
  /** For the states of pull requests. */
  readonly github: GitHub;

  /** The one spelling of a key, or undefined if `text` names no issue of this project. */
  keyOf(text: string): string | undefined;
  /** It counts every take that has returned, whether or not a daemon has heard of it. */
  state(): Promise<State>;
  /** The `todo` issues, by priority and then rank. A page is fetched only when it is reached. */
  todo(): AsyncIterable<Issue>;
  handedOverInTriage(): Promise<Issue[]>;
  issue(key: string): Promise<Issue>;
  /**
   * Ever fuller views of one issue, so that a caller who has seen enough can stop paying for reads.
   * `withNumbers` also asks what the numbers in its remarks are, where the tracker can tell.
   */
  readings(issue: Issue, withNumbers?: boolean): AsyncIterable<Facts>;
  closedSince(since: number, state: State): Promise<Closure[]>;

  /** Resolves to a way of withdrawing the comment, where the tracker has one. */
  comment(key: string, text: string): Promise<(() => Promise<unknown>) | undefined>;
  /** Adds the hand-over label, and keeps the others. */
  addLabel(key: string): Promise<void>;
  /** Resolves once `state` counts an issue that was just labelled, where that can lag. */
  untilCounted?(key: string): Promise<void>;
  /** Resolves to a call for the agent to make, where we have no right to. */
  setStatus(issue: Issue, status: SettableStatus): Promise<ToolCall | undefined>;

  /** A `thorough` search is slower, and comes before creating one. */
  findReportIssue(thorough: boolean): Promise<Issue | undefined>;
  createReportIssue(description: string): Promise<Issue>;
  lastReportAt(key: string): Promise<number | undefined>;
  postReport(key: string, text: string, day: string): Promise<void>;
}

/** Everything that can be read about an issue. */
export async function readFully(tracker: Tracker, issue: Issue): Promise<Facts> {
  let fullest: Facts = issue;
  for await (const facts of tracker.readings(issue)) fullest = facts;
  return fullest;
}

/** Whether a write that failed in this way may have taken effect all the same. */
export function isUncertain(error: unknown): boolean {
  return /_unavailable$|^invalid_data$|^bad_json$/.test(codeOf(error) ?? "");
}

/** Whether the fault is the service's, so that the next issue would probably meet it too. */
export function isServiceFault(error: unknown): boolean {
  return /_(unavailable|auth|rate_limited)$/.test(codeOf(error) ?? "");
}
