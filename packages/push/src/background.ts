// Pushing, beside whatever this process is doing. Without a push address, this file is all that is loaded.
import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import { beforeExit, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import type { ItemKey } from "@watchbill/shared/schemas/preparation";
import { onWritten } from "@watchbill/storage/written";

/** Long enough for the writes of one operation to share a sync. */
const GATHER_TIME = 50;
const HURRIED_EXIT = 500;

const requested: ItemKey[] = [];
const warned = new Set<string>();
let timer: NodeJS.Timeout | undefined;
let last = Promise.resolve();
let stop: AbortController | undefined;

/** A binary calls this once, and none of its verbs need know of pushes. */
export function pushAfterWrites(): void {
  onWritten(pushSoon);
}

/** Brings the notifications of these questions up to date shortly, and at the latest before the exit. */
export function pushSoon(keys: readonly ItemKey[]): void {
  for (const key of keys) requested.push(key);
  timer ??= setTimeout(pushNow, GATHER_TIME);
  beforeExit(finish);
}

/** For a call that finds a question already filed: it writes nothing, and the first push may have failed. */
export function pushQuestion({ queue, record }: FiledQuestion): void {
  pushSoon([["esc", queue.id, record.id]]);
}

/** Syncs once the syncs before it have ended. A failure is a warning. */
export function pushNow(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  last = last.then(sync).catch((error: unknown) => warnOnce(`the push failed: ${messageOf(error)}`));
  return last;
}

/** For an agent that has its answer: a slow server must not hold it up. What is cut short stays due. */
export function hurryPushes(): void {
  setTimeout(() => stopper().abort(), HURRIED_EXIT).unref();
}

/** A retry that fails the same way says nothing new. */
export function warnOnce(message: string): void {
  if (!warned.has(message)) warn(message);
  warned.add(message);
}

function finish(): Promise<void> {
  return timer === undefined ? last : pushNow();
}

function stopper(): AbortController {
  stop ??= new AbortController();
  return stop;
}

async function sync(): Promise<void> {
  const keys = requested.splice(0);
  const settings = (await import("@watchbill/shared/settings")).readSettings();
  if (!settings.ntfy_url && !settings.notify_command) return;
  const [{ syncPushes }, { openContext }] = await Promise.all([
    import("./sync.ts"),
    import("@watchbill/storage"),
  ]);
  for (const failure of await syncPushes(await openContext(), settings, keys, stopper().signal))
    warnOnce(`the push failed, and will be tried again: ${failure}`);
}
