// The rules of an outbox: what is to be sent or cleared, by whom, and how soon.
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { keyText } from "@watchbill/shared/schemas/preparation";
import { isRunning } from "@watchbill/shared/session/processes";
import { MINUTE, SECOND } from "@watchbill/shared/time";
import type { Channel } from "./channels.ts";
import type { Notice } from "./notice.ts";
import type { Entry, Outbox } from "./outbox.ts";
import type { Waiting } from "./waiting.ts";

// ntfy allows 60 requests, and then one in five seconds. We leave some for streams and taps.
const BURST = 50;
const REFILL_TIME = 6 * SECOND;
const BATCH = 10;
const CLAIM_TIME = 2 * MINUTE;
const MAX_RETRY_DELAY = 20 * SECOND;

export interface Job {
  pushId: string;
  action: "send" | "clear";
  nonce: string;
}

export const newNonce = (): string => randomBytes(6).toString("hex");

/** Brings the entries in line with what waits. `looked` holds the keys that `waiting` was read for. */
export function reconcile(outbox: Outbox, waiting: Waiting, looked: Set<string>, channel: Channel): void {
  const notices = new Map([...waiting.notices.values()].map((notice) => [notice.pushId, notice]));
  for (const [pushId, entry] of Object.entries(outbox.entries)) {
    const key = keyText(entry.key);
    if (notices.has(pushId) || !looked.has(key) || waiting.unknown.has(key)) continue;
    if (entry.tried_at === null || channel.server === undefined) delete outbox.entries[pushId];
    else entry.next = "clear";
  }
  for (const [pushId, notice] of notices) {
    const entry = outbox.entries[pushId];
    if (entry === undefined) outbox.entries[pushId] = newEntry(notice, channel);
    // Only buttons go stale: without them, a question is pushed once however it is reworded.
    else if (entry.next === "clear" || (entry.signer !== null && entry.digest !== notice.wording.digest))
      pushAgain(Object.assign(entry, { digest: notice.wording.digest }));
  }
}

function newEntry({ key, wording, dueAt }: Notice, { signer }: Channel): Entry {
  const unsent = { next: "send", tried_at: null, failures: 0, claim: null, tapped: null } as const;
  return { ...unsent, key, digest: wording.digest, nonce: newNonce(), signer, due_at: dueAt, spent: [] };
}

/** The buttons that were sent before stop working. */
export function pushAgain(entry: Entry): void {
  Object.assign(entry, { next: "send", nonce: newNonce(), tapped: null });
}

/** What this host should do now, were there no rate limit. `own` holds the push ids that the caller is about. */
export function dueEntries(
  outbox: Outbox,
  channel: Channel,
  now: number,
  own: Set<string>,
): [string, Entry][] {
  const isDue = ([pushId, { next, due_at, signer, claim }]: [string, Entry]): boolean => {
    if (next === null || due_at > now || isClaimed(claim, now)) return false;
    if (own.has(pushId)) return true;
    // Another host's buttons are left to it, since its waiters listen for no others.
    const isOurs = next === "clear" || signer === null || signer === channel.signer;
    return isOurs && !isPaused(outbox, now);
  };
  // One that keeps failing goes last, so that it holds up no other.
  const rank = ({ failures, next }: Entry): number => failures + (next === "clear" ? 0.5 : 0);
  return Object.entries(outbox.entries)
    .filter(isDue)
    .sort(([, left], [, right]) => rank(left) - rank(right));
}

// A time that is too far ahead comes from a clock that has since been put back.
function isPaused({ retry_at }: Outbox, now: number): boolean {
  return retry_at > now && retry_at <= now + MAX_RETRY_DELAY;
}

function isClaimed(claim: Entry["claim"], now: number): boolean {
  if (claim === null || claim.until <= now) return false;
  return claim.host !== hostname() || (claim.pid !== process.pid && isRunning(claim.pid));
}

export function requestsLeft({ refilled_at }: Outbox, { server }: Channel, now: number): number {
  const owed = Math.max(0, refilled_at - now) / REFILL_TIME;
  return server === undefined || owed > 2 * BURST ? BURST : Math.max(0, Math.floor(BURST - owed));
}

function spend(outbox: Outbox, requests: number, now: number): void {
  const isCurrent = outbox.refilled_at > now && outbox.refilled_at <= now + 2 * BURST * REFILL_TIME;
  outbox.refilled_at = (isCurrent ? outbox.refilled_at : now) + requests * REFILL_TIME;
}

/** Takes the next few jobs for this process, as far as the rate limit allows. */
export function claimJobs(outbox: Outbox, due: [string, Entry][], channel: Channel, now: number): Job[] {
  const taken = due.slice(0, Math.min(BATCH, requestsLeft(outbox, channel, now)));
  if (taken.length > 0) spend(outbox, taken.length, now);
  return taken.map(([pushId, entry]) => {
    entry.claim = { host: hostname(), pid: process.pid, until: now + CLAIM_TIME };
    if (entry.next === "send") Object.assign(entry, { tried_at: now, signer: channel.signer });
    return { pushId, action: entry.next ?? "clear", nonce: entry.nonce };
  });
}

/** Whether the notice about held-back questions must now be shown or cleared. Undefined leaves it. */
export function claimOverflow(outbox: Outbox, channel: Channel, now: number): boolean | undefined {
  const unsent = Object.values(outbox.entries).filter(({ next, due_at }) => next === "send" && due_at <= now);
  const isHeldBack = requestsLeft(outbox, channel, now) === 0 && unsent.some(({ claim }) => claim === null);
  if (outbox.overflow_shown ? unsent.length > 0 : !isHeldBack) return undefined;
  spend(outbox, 1, now);
  outbox.overflow_shown = !outbox.overflow_shown;
  return outbox.overflow_shown;
}

/** Notes that the first `done` of the jobs were carried out, and whether the next one failed. */
export function finishJobs(outbox: Outbox, jobs: Job[], done: number, failed: boolean, now: number): void {
  for (const [index, { pushId, action, nonce }] of jobs.entries()) {
    const entry = outbox.entries[pushId];
    if (entry === undefined) continue;
    entry.claim = null;
    if (index === done && failed) entry.failures += 1;
    // The question may have changed or closed while its push was on the way.
    if (index >= done || entry.next !== action || entry.nonce !== nonce) continue;
    if (action === "clear") delete outbox.entries[pushId];
    else Object.assign(entry, { next: null, failures: 0 });
  }
  outbox.refilled_at -= (jobs.length - done) * REFILL_TIME;
  outbox.failures = (done > 0 ? 0 : outbox.failures) + Number(failed);
  outbox.retry_at = failed ? now + Math.min(MAX_RETRY_DELAY, SECOND * 2 ** (outbox.failures - 1)) : 0;
}
