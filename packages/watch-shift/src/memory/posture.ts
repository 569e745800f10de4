import { HOUR } from "@watchbill/shared/time";

const AWAY_AFTER = 4 * HOUR;
/** A turn after this much silence is a return, even if the watcher never went into away posture. */
const RETURN_AFTER = 2 * HOUR;

/** What is stored about the person. */
export interface Presence {
  lastTurn?: number;
  /** When they said that they would be away. */
  announcedAt?: number;
}

export interface Absence {
  since: number;
  reason: "announced" | "silence";
}

/** What a returning turn ended. `absence` is missing if the silence was too short for away posture. */
export interface Return {
  silentSince?: number;
  absence?: Absence;
}

/** Undefined while the watcher is attended. */
export function absenceAt({ lastTurn, announcedAt }: Presence, now: number): Absence | undefined {
  const bySilence = lastTurn === undefined ? Number.POSITIVE_INFINITY : lastTurn + AWAY_AFTER;
  // Other programs record turns too, and leave our announcement behind.
  const stands = announcedAt !== undefined && announcedAt >= (lastTurn ?? announcedAt);
  if (stands && announcedAt <= bySilence) return { since: announcedAt, reason: "announced" };
  return stands || now >= bySilence ? { since: bySilence, reason: "silence" } : undefined;
}

/** Undefined unless a human turn at `now` is a return, which calls for a brief. */
export function returnAt(presence: Presence, now: number): Return | undefined {
  const absence = absenceAt(presence, now);
  const isReturn = absence !== undefined || now - (presence.lastTurn ?? now) >= RETURN_AFTER;
  return isReturn ? { silentSince: presence.lastTurn, absence } : undefined;
}
