import { codeOf } from "@watchbill/shared/errors";
import type { Issue } from "../issue.ts";
import { type State, slotsOf } from "../state.ts";
import { readFully, type Tracker } from "../tracker.ts";
import type { Day, Running } from "./compose.ts";

/** A failed read throws: the day has one report, so it had better be late than wrong. */
export async function gather(tracker: Tracker, since: number): Promise<Omit<Day, "day" | "walk">> {
  const state = await tracker.state();
  const queued = [...state.waiting, ...state.pending];
  const running: Running[] = [];
  const waiting: Running[] = [];
  for (const key of new Set([...state.active, ...state.trees, ...queued])) {
    if (queued.includes(key)) waiting.push(await describe(tracker, key, async () => "queued"));
    else running.push(await describe(tracker, key, (issue) => standingOf(tracker, state, issue)));
  }
  const closed = await tracker.closedSince(since, state);
  return { closed, running, waiting, slots: slotsOf(state), openCapabilities: state.openCapabilities };
}

async function describe(
  tracker: Tracker,
  key: string,
  standing: (issue: Issue) => Promise<string>,
): Promise<Running> {
  try {
    const issue = await tracker.issue(key);
    return { issue, standing: await standing(issue) };
  } catch (error) {
    if (!codeOf(error)?.endsWith("_not_found")) throw error;
    return { issue: { key, title: "", priority: null }, standing: "the tracker no longer has it" };
  }
}

async function standingOf(tracker: Tracker, state: State, issue: Issue): Promise<string> {
  const record = state.records.get(issue.key);
  if (record === undefined) return issue.status === "todo" ? "admitted" : `status ${issue.status}`;
  if (record.phase !== "admitted" || !record.architect?.session) return record.phase;
  const { claim } = await readFully(tracker, issue);
  const isRefused = claim !== undefined && claim.holder !== record.architect.session;
  return isRefused ? `waiting for ${claim.holder} to release its claim` : record.phase;
}
