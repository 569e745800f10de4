// The interactive sessions that a watcher has started. Each owns its record for as long as it runs.
import { isRunning, pidSpace } from "@watchbill/shared/session/processes";
import { HOUR, parseTimestamp } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import type { TableKind } from "@watchbill/storage";
import * as z from "zod/mini";

/** How long a session that cannot be seen from here is taken to run, so that no question is hidden for good. */
const UNSEEN_LIFETIME = 4 * HOUR;

const spawnedSchema = z.lazy(() =>
  z.object({
    queue: z.string(),
    id: z.string(),
    name: z.string(),
    started_at: z.string(),
    /** Null if a configured command started it, since that may only have opened a window. */
    pid: z.nullable(z.int()),
    pid_space: z.string(),
  }),
);

export type SpawnedSession = z.output<typeof spawnedSchema>;

/** By `spawnKey`. */
export const SPAWNED_SESSIONS: TableKind<SpawnedSession> = {
  name: "spawned-sessions",
  parse: (value, source) => validate(spawnedSchema, value, source),
};

export function spawnKey(queueId: string, recordId: string): string {
  return JSON.stringify([queueId, recordId]);
}

export function hasSessionEnded({ pid, pid_space, started_at }: SpawnedSession, now: number): boolean {
  if (pid !== null && pid_space === pidSpace()) return !isRunning(pid);
  return now - (parseTimestamp(started_at) ?? 0) > UNSEEN_LIFETIME;
}
