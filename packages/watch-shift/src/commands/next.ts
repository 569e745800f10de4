import { setTimeout as delay } from "node:timers/promises";
import { briefsDue } from "@watchbill/questions/brief-due";
import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { EXIT, WatchbillError } from "@watchbill/shared/errors";
import { SECOND } from "@watchbill/shared/time";
import { isUnreachable, mayInclude } from "@watchbill/storage";
import { writeDigest } from "../memory/digest.ts";
import { absenceAt } from "../memory/posture.ts";
import { readPresence } from "../memory/presence.ts";
import { readWatch } from "../memory/watch.ts";
import { type Look, look } from "../shift/look.ts";
import { openShift, requireLease, type Shift, type ShiftOptions } from "../shift/shift.ts";
import { Upkeep } from "../shift/upkeep.ts";

interface Options extends ShiftOptions {
  timeout: number;
  skip?: string[];
}

/** Writes wake it at once. These are for what no write announces: a heartbeat, a check, a process ending. */
const LOOK_EVERY = 30 * SECOND;
const LOOK_FOR_PROCESS_EVERY = 3 * SECOND;
const RECONNECT_AFTER = 2 * SECOND;

export async function run(options: Options): Promise<Outcome> {
  const deadline = performance.now() + options.timeout * SECOND;
  const timeLeft = (): number => Math.max(0, deadline - performance.now());
  for (;;) {
    try {
      const shift = await openShift(options);
      return await outcomeOf(shift, await waitForItems(shift, options, timeLeft));
    } catch (error) {
      if (!isUnreachable(error) || timeLeft() === 0) throw error;
      await delay(Math.min(RECONNECT_AFTER, timeLeft()));
    }
  }
}

/** While nothing can be stored, it keeps its items until the time is up, or its caller would spin on them. */
async function waitForItems(shift: Shift, options: Options, timeLeft: () => number): Promise<Look> {
  const { context, queue, leases, holder } = shift;
  const skipped = options.skip ?? [];
  const upkeep = new Upkeep(shift);
  const topics = [queue.topic, leases.topic(holder.name), briefsDue(context).topic];
  const isFinal = ({ items, cannotStore }: Look): boolean => items.length > 0 && cannotStore === undefined;
  let latest = await look(shift, upkeep, skipped);
  while (!isFinal(latest) && timeLeft() > 0) {
    const { awaitsProcess, cannotStore } = latest;
    const timeout = Math.min(timeLeft(), awaitsProcess ? LOOK_FOR_PROCESS_EVERY : LOOK_EVERY);
    // A write that fails may still count as a change.
    for await (const changes of context.storage.changes(cannotStore ? [] : topics, { timeout })) {
      if (changes !== "everything" && !topics.some((topic) => mayInclude(changes, topic))) continue;
      await Promise.all([requireLease(shift), requireSameQueue(shift, options)]);
      latest = await look(shift, upkeep, skipped);
      if (isFinal(latest) || latest.awaitsProcess !== awaitsProcess || !latest.cannotStore !== !cannotStore) break;
    }
  }
  return latest;
}

/** A project's queue changes when it gets a `data/escalations` or an orchestrator, and so does the lease. */
async function requireSameQueue({ context, queue }: Shift, options: Options): Promise<void> {
  // A config that is half written says nothing about where the queue is.
  const { id } = await context.storage.queues.locate(options).catch(() => queue);
  if (id === queue.id) return;
  throw new WatchbillError("queue_changed", `the project now files to ${id}`, {
    exitCode: EXIT.held,
    hint: "Run `watch-shift start` again.",
  });
}

async function outcomeOf({ context, queue }: Shift, { items, more, backingOff, cannotStore }: Look): Promise<Outcome> {
  const isAway = absenceAt(await readPresence(context, queue), context.now()) !== undefined;
  const facts = { posture: isAway ? "away" : "attended", more: more || undefined, backing_off: backingOff || undefined };
  if (items.length > 0) return { output: jsonLine({ items, ...facts, cannot_store: cannotStore }) };
  // The digest only repeats what the brief has, so failing to write it is not worth a wake.
  if (isAway) await readWatch(context, queue).then(writeDigest).catch(() => {});
  return { output: jsonLine({ items, ...facts }), exitCode: EXIT.timedOut };
}
