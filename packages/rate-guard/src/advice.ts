import { differ, has, joined, keeping, stillLatched, stillWaived } from "./latch.ts";
import { type LeftAccount, learn, withoutForeign } from "./left-account.ts";
import { CLOCK_SLACK, type NoReading, type Reading, type UsageWindow } from "./snapshot.ts";

export interface Policy {
  threshold: number;
  /** How long a stopped turn pauses work when no window can be believed. */
  backoff: number;
  /** When the caller began. Stops up to then are history. */
  since?: number;
}

export interface Evidence {
  reading: Reading | NoReading;
  /** The account that is logged in, if that can be told. */
  account: string | undefined;
  /** When turns were stopped by a rate limit. */
  stops: readonly number[];
}

/** What one check leaves for the next. */
export interface Memory extends LeftAccount {
  /** The windows that tripped. Paused sessions send no readings, so the pause must outlast its snapshot. */
  latch?: Reading;
  /** Tripped windows that the operator chose to work through. */
  waiver?: Reading;
  resumedAt?: number;
  switchedAt?: number;
}

export type UnknownReason = NoReading | "other_account" | "account_switched" | "resumed";

export type Advice = { windows: UsageWindow[] } & (
  | { decision: "proceed"; reason: "under_threshold" }
  | { decision: "pause"; reason: "threshold" | "latched" | "stop_event"; until: number }
  | { decision: "unknown"; reason: UnknownReason }
);

export interface Judgement {
  advice: Advice;
  memory: Memory;
}

export function judge(evidence: Evidence, before: Memory, policy: Policy, now: number): Judgement {
  const switched = differ(before.latch?.account ?? before.waiver?.account, evidence.account);
  const carried: Memory = switched ? { left: before.latch, resumedAt: now, switchedAt: now } : before;
  const usable = attribute(evidence, carried.switchedAt);
  const offered = typeof usable === "string" ? undefined : usable;
  const account = offered?.account ?? evidence.account;
  const known = learn(carried, offered, account, now);
  const reading = withoutForeign(offered, known, account);
  const withRoom = reading?.windows.filter(({ used }) => used < policy.threshold) ?? [];
  const waiver = stillWaived(carried.waiver, withRoom, now);
  const full = keeping(reading, ({ used, resetsAt }) => used >= policy.threshold && resetsAt > now);
  const tripped = keeping(full, (window) => !has(waiver, window));
  const latch = joined(stillLatched(withoutForeign(carried.latch, known, account), reading, now), tripped);

  if (latch !== undefined) {
    const fresh = tripped?.windows ?? [];
    const until = latestReset([...latch.windows, ...fresh]);
    const advice: Advice =
      reading !== undefined && fresh.some(({ resetsAt }) => resetsAt === until)
        ? { decision: "pause", reason: "threshold", until, windows: reading.windows }
        : { decision: "pause", reason: "latched", until, windows: latch.windows };
    return { advice, memory: { ...carried, ...known, latch, waiver } };
  }

  const resumedAt = carried.latch ? Math.min(now, latestReset(carried.latch.windows)) : carried.resumedAt;
  const memory: Memory = { ...known, waiver, resumedAt, switchedAt: carried.switchedAt };
  const windows = reading?.windows ?? [];
  if (reading !== undefined && full === undefined) {
    return { advice: { decision: "proceed", reason: "under_threshold", windows }, memory };
  }
  const until = endOfBackoff(evidence.stops, Math.max(policy.since ?? 0, resumedAt ?? 0), policy, now);
  if (until > now) return { advice: { decision: "pause", reason: "stop_event", until, windows }, memory };
  const unusable = typeof usable === "string" ? usable : reading ? "resumed" : "other_account";
  return {
    advice: { decision: "unknown", reason: switched ? "account_switched" : unusable, windows },
    memory,
  };
}

/** The memory once the operator has ended the pause, whatever its cause. */
export function resumed({ latch, waiver, left, foreign, switchedAt }: Memory, now: number): Memory {
  return { waiver: joined(waiver, latch), left, foreign, resumedAt: now, switchedAt };
}

/** The reading, unless it may describe an account that the operator has left. */
function attribute({ reading, account }: Evidence, switchedAt: number = 0): Reading | UnknownReason {
  if (typeof reading === "string") return reading;
  if (differ(reading.account, account)) return "other_account";
  return reading.account === undefined && reading.capturedAt <= switchedAt ? "account_switched" : reading;
}

function latestReset(windows: readonly UsageWindow[]): number {
  return Math.max(...windows.map(({ resetsAt }) => resetsAt));
}

/** A stop gives no reset time. Once its backoff is over, work is tried again and the stop is history. */
function endOfBackoff(stops: readonly number[], baseline: number, { backoff }: Policy, now: number): number {
  const live = stops.filter((stop) => stop > baseline && stop <= now + CLOCK_SLACK);
  return live.reduce((end, stop) => Math.max(end, stop + backoff), 0);
}
