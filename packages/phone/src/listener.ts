// There is no daemon: of all the processes that wait on a host, one at a time does this for the rest.

import { once } from "node:events";
import { pause, whileHolding } from "@watchbill/lease-cli";
import { pushNow, warnOnce } from "@watchbill/push/background";
import { PushError } from "@watchbill/push/ntfy/request";
import { readTopic } from "@watchbill/push/ntfy/subscribe";
import { readOutbox } from "@watchbill/push/outbox";
import { type Replies, usableReplies } from "@watchbill/push/replies";
import { verifyTap } from "@watchbill/push/signing";
import { isSyncDue } from "@watchbill/push/sync";
import { beforeExit } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { readSettings } from "@watchbill/shared/settings";
import { SECOND } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { hostLeases } from "@watchbill/storage/leases";

const LEASE = "phone-listener";
/** A listener that is stopped, as by Ctrl-Z, is replaced after this. */
const LEASE_TTL = 15 * SECOND;
/** Other programs close and amend records without telling us, so every so many ticks is a whole sync. */
const TICKS_PER_SYNC = 15;
/** A connection that the server has counted is repeated no faster than its rate limit refills. */
const RECONNECT_TIME = 5 * SECOND;
const FAILURES_BEFORE_YIELDING = 5;
const CATCH_UP_TIMEOUT = 3 * SECOND;

let shared: { waits: number; ended: AbortController } | undefined;

/** Returns what ends it. The waits of one process, such as an MCP server, share one listener. */
export function startListening(context: Context): () => void {
  if (shared === undefined) {
    shared = { waits: 0, ended: new AbortController() };
    const listening = listen(context, shared.ended.signal);
    // At the exit it may be in the middle of another agent's answer.
    void listening.then(beforeExit(() => listening));
  }
  const own = shared;
  own.waits += 1;
  return () => {
    own.waits -= 1;
    if (own.waits > 0) return;
    own.ended.abort();
    shared = undefined;
  };
}

/** Retries pushes, and applies taps if replies are on, whenever this process has the lease. It never throws. */
async function listen(context: Context, signal: AbortSignal): Promise<void> {
  do {
    await whileHolding(hostLeases(), LEASE, (held) => serve(context, held.signal), {
      signal,
      ttl: LEASE_TTL,
    }).catch((error: unknown) => warnOnce(`cannot listen for the phone: ${messageOf(error)}`));
    // Long enough for another waiter to take over. It may have the network or the token that we lack.
  } while (await pause(3 * SECOND, signal));
}

/** Ends when the stream keeps failing, or when the settings for replies change. */
async function serve(context: Context, held: AbortSignal): Promise<void> {
  const replies = await usableReplies(context, readSettings());
  const ended = new AbortController();
  const signal = AbortSignal.any([held, ended.signal]);
  const aborted = once(signal, "abort");
  const following = replies && followTaps(context, replies, signal).finally(() => ended.abort());
  try {
    for (let tick = 1; await pause(SECOND, signal); tick++) {
      const settings = readSettings();
      if (JSON.stringify(await usableReplies(context, settings)) !== JSON.stringify(replies)) break;
      if (tick % TICKS_PER_SYNC === 0 || (await isSyncDue(context, settings)))
        await Promise.race([pushNow(), aborted]);
    }
  } finally {
    ended.abort();
    await following;
  }
}

async function followTaps(context: Context, replies: Replies, signal: AbortSignal): Promise<void> {
  for (let failures = 0; failures < FAILURES_BEFORE_YIELDING && !signal.aborted; ) {
    const started = Date.now();
    let wasHeard = true;
    // A new stream replays a tap that could not be applied.
    const replay = new AbortController();
    const taps = readTopic(replies.topicUrl, {
      follow: true,
      signal: AbortSignal.any([signal, replay.signal]),
    });
    try {
      await applyTaps(context, replies, taps, () => setTimeout(() => replay.abort(), 2 * RECONNECT_TIME));
    } catch (error) {
      if (signal.aborted) return;
      failures = error instanceof PushError ? failures + 1 : 0;
      wasHeard = !(error instanceof PushError) || error.status !== undefined;
      if (error instanceof PushError) warnOnce(`taps cannot be heard for now: ${error.message}`);
    }
    await pause(wasHeard ? Math.max(SECOND / 4, started + RECONNECT_TIME - Date.now()) : SECOND, signal);
  }
}

/** Applies the taps that the server still has, and sends what is due. It never throws. */
export async function catchUp(context: Context): Promise<void> {
  try {
    const replies = await usableReplies(context, readSettings());
    if (replies === undefined) return;
    const { entries } = await readOutbox(context, replies.channel);
    // A poll counts against the rate limit, so there is none while no button is out.
    if (!Object.values(entries).some(({ tried_at, next }) => tried_at !== null && next !== "clear")) return;
    await applyTaps(context, replies, readTopic(replies.topicUrl, { timeout: CATCH_UP_TIMEOUT }));
  } catch (error) {
    warnOnce(`taps from the phone could not be read: ${messageOf(error)}`);
  }
}

async function applyTaps(
  context: Context,
  replies: Replies,
  bodies: AsyncIterable<string>,
  onFailure?: () => void,
): Promise<void> {
  for await (const body of bodies) {
    const tap = verifyTap(replies.key, body);
    if (tap === undefined) continue;
    const { applyTap } = await import("./taps.ts");
    await applyTap(context, replies, tap).catch((error: unknown) => {
      warnOnce(`a tap could not be applied yet: ${messageOf(error)}`);
      onFailure?.();
    });
  }
}
