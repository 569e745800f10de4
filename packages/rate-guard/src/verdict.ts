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
export interface Memory {
  /** The windows that tripped. Paused sessions send no readings, so the pause must outlast its snapshot. */
  latch?: Reading;
  resumedAt?: number;
  switchedAt?: number;
}

export type UnknownReason = NoReading | "other_account" | "account_switched";

export type Verdict = { windows: UsageWindow[] } & (
  | { decision: "proceed"; reason: "under_threshold" }
  | { decision: "pause"; reason: "threshold" | "latched" | "stop_event"; until: number }
  | { decision: "unknown"; reason: UnknownReason }
);

export interface Judgement {
  verdict: Verdict;
  memory: Memory;
}

export function judge(evidence: Evidence, before: Memory, policy: Policy, now: number): Judgement {
  const trips = ({ used, resetsAt }: UsageWindow): boolean => used >= policy.threshold && resetsAt > now;
  const switched = differ(before.latch?.account, evidence.account);
  const carried: Memory = switched ? { resumedAt: now, switchedAt: now } : before;
  const usable = attribute(evidence, carried.switchedAt);
  const reading = typeof usable === "string" ? undefined : usable;
  const latch = relatch(carried.latch, reading, trips);

  if (latch !== undefined) {
    const fresh = reading?.windows.filter(trips) ?? [];
    const until = latestReset([...latch.windows, ...fresh]);
    const verdict: Verdict =
      reading !== undefined && fresh.some(({ resetsAt }) => resetsAt === until)
        ? { decision: "pause", reason: "threshold", until, windows: reading.windows }
        : { decision: "pause", reason: "latched", until, windows: latch.windows };
    return { verdict, memory: { ...carried, latch } };
  }

  const resumedAt = carried.latch ? Math.min(now, latestReset(carried.latch.windows)) : carried.resumedAt;
  const memory: Memory = { resumedAt, switchedAt: carried.switchedAt };
  if (typeof usable !== "string") {
    return { verdict: { decision: "proceed", reason: "under_threshold", windows: usable.windows }, memory };
  }
  const until = endOfBackoff(evidence.stops, Math.max(policy.since ?? 0, resumedAt ?? 0), policy, now);
  if (until > now)
    return { verdict: { decision: "pause", reason: "stop_event", until, windows: [] }, memory };
  return {
    verdict: { decision: "unknown", reason: switched ? "account_switched" : usable, windows: [] },
    memory,
  };
}

/** A missing account differs from nothing: an unreadable login must never look like a switch. */
function differ(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && one !== other;
}

/** The reading, unless it may describe an account that the operator has left. */
function attribute({ reading, account }: Evidence, switchedAt: number = 0): Reading | UnknownReason {
  if (typeof reading === "string") return reading;
  if (differ(reading.account, account)) return "other_account";
  return reading.account === undefined && reading.capturedAt <= switchedAt ? "account_switched" : reading;
}

/** Only a reading of the latched account, and no older than the latch, may revise one of its windows. */
function relatch(
  latch: Reading | undefined,
  reading: Reading | undefined,
  trips: (window: UsageWindow) => boolean,
): Reading | undefined {
  const live = trippedPart(latch, trips);
  if (live === undefined || reading === undefined) return live ?? trippedPart(reading, trips);
  const sameAccount = live.account === undefined || live.account === reading.account;
  if (!sameAccount || reading.capturedAt < live.capturedAt) return live;
  const unrevised = live.windows.filter(
    ({ name }) => !reading.windows.some((window) => window.name === name),
  );
  return trippedPart({ ...reading, windows: [...reading.windows, ...unrevised] }, trips);
}

function trippedPart(
  reading: Reading | undefined,
  trips: (window: UsageWindow) => boolean,
): Reading | undefined {
  const windows = reading?.windows.filter(trips) ?? [];
  return reading && windows.length > 0 ? { ...reading, windows } : undefined;
}

function latestReset(windows: readonly UsageWindow[]): number {
  return Math.max(...windows.map(({ resetsAt }) => resetsAt));
}

/** A stop gives no reset time. Once its backoff is over, work is tried again and the stop is history. */
function endOfBackoff(stops: readonly number[], baseline: number, { backoff }: Policy, now: number): number {
  const live = stops.filter((stop) => stop > baseline && stop <= now + CLOCK_SLACK);
  return live.reduce((end, stop) => Math.max(end, stop + backoff), 0);
}
