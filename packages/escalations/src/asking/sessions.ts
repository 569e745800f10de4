// The sessions that have asked something: where to find their answers, and whether they are still there.
import { messageOf } from "@watchbill/shared/errors";
import { type Ask, type Asker, type AskerSession, askerSessionSchema } from "@watchbill/shared/schemas/ask";
import { describeAsker, sessionKey } from "@watchbill/shared/session/asker";
import { ancestors, isRunning, pidSpace } from "@watchbill/shared/session/processes";
import { formatTimestamp, parseTimestamp, SECOND } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import { type Context, isUnreachable, type Queue, type Table } from "@watchbill/storage";

/** Another host cannot see a waiter die, so a waiter must say within this time that it is still there. */
export const WAITER_LIFETIME: number = 90 * SECOND;

export interface AskerStatus {
  /** For a person, such as `Claude Code 3f9a1c on fix-login`. */
  description: string;
  /** A process is blocked on the answer now. */
  isWaiting: boolean;
  /** Its session is over, so nobody collects the answer unless it is resumed. Never true of a script. */
  hasEnded: boolean;
}

function sessions({ storage }: Context): Table<AskerSession> {
  return storage.table({
    name: "asker-sessions",
    parse: (value, source) => validate(askerSessionSchema, value, source),
  });
}

/** Undefined for a script, and for a session that has never asked. */
export async function readSession(context: Context, asker: Asker): Promise<AskerSession | undefined> {
  return asker.session === null ? undefined : sessions(context).get(sessionKey(asker));
}

/** Changes a session that has asked. It writes nothing for any other asker. */
export async function updateSession(
  context: Context,
  asker: Asker,
  change: (session: AskerSession) => Partial<AskerSession>,
): Promise<void> {
  if ((await readSession(context, asker)) === undefined) return;
  await sessions(context).update(
    sessionKey(asker),
    (session) => session && { ...session, ...change(session) },
  );
}

/** Notes that the caller's session is running, and that it asks in `queue`. A failure is only a warning. */
export async function recordSession(context: Context, queue?: Queue): Promise<void> {
  const { caller } = context;
  // A session must not be led to the private queue of its own prompts.
  const added = queue === undefined || queue.kind === "prompts" ? [] : [queue.id];
  try {
    const known = await readSession(context, caller);
    if (caller.session === null || (known === undefined && added.length === 0)) return;
    const isRecorded =
      known?.ended_at === null && (caller.pid === null ? !hasEnded(known) : caller.pid === known.asker.pid);
    if (isRecorded && added.every((id) => known.queues.includes(id))) return;
    await sessions(context).update(sessionKey(caller), (session) => ({
      asker: { ...caller, subagent: null },
      pid_space: pidSpace(),
      queues: [...new Set([...(session?.queues ?? []), ...added])],
      taken: session?.taken ?? [],
      ended_at: null,
    }));
  } catch (error) {
    // Whatever the caller does next says so.
    if (isUnreachable(error)) return;
    context.warn(`this session may not find its answers from another project: ${messageOf(error)}`);
  }
}

/** For the hook that runs when the caller's session ends. */
export function endSession(context: Context): Promise<void> {
  return updateSession(context, context.caller, () => ({ ended_at: formatTimestamp(context.now()) }));
}

function hasEnded({ ended_at, pid_space, asker }: AskerSession): boolean {
  return ended_at !== null || isKnownDead(pid_space, asker.pid);
}

/** This process, as one that waits for `timeout` milliseconds. */
export function waiterFor(now: number, timeout: number): Ask["waiter"] {
  const until = formatTimestamp(now + Math.min(timeout, WAITER_LIFETIME));
  return { pid_space: pidSpace(), pid: process.pid, until };
}

/** A waiter on another host is judged by its renewals alone. */
export function hasLiveWaiter({ waiter, collected }: Ask, now: number): boolean {
  if (waiter === null || collected !== null) return false;
  return (parseTimestamp(waiter.until) ?? 0) > now && !isKnownDead(waiter.pid_space, waiter.pid);
}

/** Whether this process was started by the asker's own Claude Code, whatever its variables say. */
export function runsUnderAsker({ asker, waiter }: Ask): boolean {
  return (
    waiter?.pid_space === pidSpace() &&
    [...ancestors()].some(({ pid, name }) => pid === asker.pid && name.startsWith("claude"))
  );
}

function isKnownDead(space: string, pid: number | null): boolean {
  return pid !== null && space === pidSpace() && !isRunning(pid);
}

/** Who made each ask and whether they are still there, in the order given. It reads each session once. */
export async function askerStatuses(context: Context, asks: readonly Ask[]): Promise<AskerStatus[]> {
  const askers = new Map(asks.map(({ asker }) => [sessionKey(asker), asker]));
  const ended = new Set<string>();
  await Promise.all(
    [...askers].map(async ([key, asker]) => {
      const session = await readSession(context, asker).catch((error: unknown) =>
        context.warn(messageOf(error)),
      );
      if (session && hasEnded(session)) ended.add(key);
    }),
  );
  return asks.map((ask) => {
    const hasEnded = ended.has(sessionKey(ask.asker));
    const isWaiting = !hasEnded && hasLiveWaiter(ask, context.now());
    return { description: describeAsker(ask.asker), isWaiting, hasEnded };
  });
}
