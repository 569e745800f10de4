import { join } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { readText, removeFile, replaceFile, syncEarlierWrites } from "@watchbill/shared/files";
import { formatSeconds, parseTimestamp } from "@watchbill/shared/time";
import { absenceAt, type Presence, type Return, returnAt } from "./posture.ts";

const LAST_TURN = "l2-last-human-turn";
const ANNOUNCEMENT = "l2-away-since";

export function readPresence(queueDir: string): Presence {
  return {
    lastTurn: readTime(join(queueDir, LAST_TURN)),
    announcedAt: readTime(join(queueDir, ANNOUNCEMENT)),
  };
}

/** Ends any absence. Says what it ended if the turn is a return, which no later call can tell. */
export function recordHumanTurn(queueDir: string, now: number): Return | undefined {
  const returned = returnAt(readPresence(queueDir), now);
  writeTime(join(queueDir, LAST_TURN), now);
  removeFile(join(queueDir, ANNOUNCEMENT));
  return returned;
}

/** An absence that has already begun keeps its start. */
export function recordAway(queueDir: string, now: number): void {
  const presence = readPresence(queueDir);
  if (absenceAt(presence, now) !== undefined) {
    syncEarlierWrites(queueDir);
    return;
  }
  // Even if the clock was set back, the announcement must follow the last turn.
  writeTime(join(queueDir, ANNOUNCEMENT), Math.max(now, presence.lastTurn ?? now));
}

function readTime(path: string): number | undefined {
  const text = readText(path);
  const instant = parseTimestamp(text);
  if (text !== undefined && instant === undefined)
    warn(`${path} does not hold an ISO 8601 time, and is ignored`);
  return instant;
}

function writeTime(path: string, instant: number): void {
  replaceFile(path, `${formatSeconds(instant)}\n`, { mode: 0o644 });
}
