import { markBriefDue } from "@watchbill/questions/brief-due";
import { formatSeconds, parseTimestamp } from "@watchbill/shared/time";
import type { Context, Queue, StoredText } from "@watchbill/storage";
import { absenceAt, type Presence, type Return, returnAt } from "./posture.ts";

const LAST_TURN = "l2-last-human-turn";
const ANNOUNCEMENT = "l2-away-since";

export async function readPresence(context: Context, queue: Queue): Promise<Presence> {
  const [lastTurn, announcedAt] = await Promise.all(
    [LAST_TURN, ANNOUNCEMENT].map((name) => readTime(context, queue.text(name))),
  );
  return { lastTurn, announcedAt };
}

/** Ends any absence. If the turn is a return, it says what that ended, and a brief falls due. */
export async function recordHumanTurn(
  context: Context,
  queue: Queue,
  now: number,
): Promise<Return | undefined> {
  const returned = returnAt(await readPresence(context, queue), now);
  if (returned) await markBriefDue(context, queue);
  await queue.text(LAST_TURN).update(() => timeText(now));
  await queue.text(ANNOUNCEMENT).update(() => undefined);
  return returned;
}

/** An absence that has already begun keeps its start. */
export async function recordAway(context: Context, queue: Queue, now: number): Promise<void> {
  const presence = await readPresence(context, queue);
  // Even if the clock was set back, the announcement must follow the last turn.
  const announcement = timeText(Math.max(now, presence.lastTurn ?? now));
  await queue.text(ANNOUNCEMENT).update((old) => (absenceAt(presence, now) ? old : announcement));
}

async function readTime({ warn }: Context, stored: StoredText): Promise<number | undefined> {
  const text = await stored.read();
  const instant = parseTimestamp(text);
  if (text !== undefined && instant === undefined)
    warn(`${stored.location} does not hold an ISO 8601 time, and is ignored`);
  return instant;
}

function timeText(instant: number): string {
  return `${formatSeconds(instant)}\n`;
}
