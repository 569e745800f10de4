import { setTimeout as delay } from "node:timers/promises";
import { whileListening } from "@watchbill/phone/listening";
import { briefsDue } from "@watchbill/questions/brief-due";
import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { SECOND } from "@watchbill/shared/time";
import { isUnreachable, mayInclude, openContext } from "@watchbill/storage";
import { writeDigest } from "../memory/digest.ts";
import { absenceAt } from "../memory/posture.ts";
import { readPresence } from "../memory/presence.ts";
import { readWatch } from "../memory/watch.ts";
import { type Look, look } from "../shift/look.ts";
import { mustStartAgain, openShift, requireLease, type Shift, type ShiftOptions } from "../shift/shift.ts";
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

/** While nothing can be stored, the items are kept until the time is up, or the caller would spin on them. */
function isReady({ items, cannotStore }: Look): boolean {
  return items.length > 0 && cannotStore === undefined;
}

async function waitForItems(shift: Shift, options: Options, timeLeft: () => number): Promise<Look> {
  const { context, queue, leases, holder } = shift;
  const skipped = options.skip ?? [];
  const upkeep = new Upkeep(shift);
  let latest = await look(shift, upkeep, skipped);
  if (isReady(latest) || timeLeft() === 0) return latest;

  // The taps that it hears are a person's answers, so they are not written under the watcher's lease.
  return whileListening(await openContext(), async () => {
    while (!isReady(latest) && timeLeft() > 0) {
      const pace = paceOf(latest);
      const timeout = Math.min(timeLeft(), pace === "poll" ? LOOK_FOR_PROCESS_EVERY : LOOK_EVERY);
      const topics =
        pace === "sleep" ? [] : [queue.topic, leases.topic(holder.name), briefsDue(context).topic];
      for await (const changes of context.storage.changes(topics, { timeout })) {
        if (changes !== "everything" && !topics.some((topic) => mayInclude(changes, topic))) continue;
        await Promise.all([requireLease(shift), requireSameQueue(shift, options)]);
        latest = await look(shift, upkeep, skipped);
        if (isReady(latest) || paceOf(latest) !== pace) break;
      }
    }
    return latest;
  });
}

/** A write that fails may still count as a change, so then it watches nothing. */
function paceOf({ cannotStore, awaitsProcess }: Look): "sleep" | "poll" | "watch" {
  if (cannotStore !== undefined) return "sleep";
  return awaitsProcess ? "poll" : "watch";
}

/** A project's queue changes when it gets a `data/escalations` or an orchestrator, and so does the lease. */
async function requireSameQueue({ context, queue }: Shift, options: Options): Promise<void> {
  // A config that is half written says nothing about where the queue is.
  const { id } = await context.storage.queues.locate(options).catch(() => queue);
  if (id !== queue.id) throw mustStartAgain("queue_changed", `the project now files to ${id}`);
}

async function outcomeOf(
  { context, queue }: Shift,
  { items, more, backingOff, cannotStore }: Look,
): Promise<Outcome> {
  const isAway = absenceAt(await readPresence(context, queue), context.now()) !== undefined;
  const facts = {
    posture: isAway ? "away" : "attended",
    more: more || undefined,
    backing_off: backingOff || undefined,
  };
  if (items.length > 0) return { output: jsonLine({ items, ...facts, cannot_store: cannotStore }) };
  // The digest only repeats what the brief has, so failing to write it is not worth a wake.
  if (isAway)
    await readWatch(context, queue)
      .then(writeDigest)
      .catch(() => {});
  return { output: jsonLine({ items, ...facts }), exitCode: EXIT.timedOut };
}
