// Saves one input of the status line, so that a stale reading never replaces a fresher one.
import type { JsonObject } from "@watchbill/shared/json";
import { SECOND } from "@watchbill/shared/time";
import { accountOf, capture, isWorthWriting, namesAccount, withWindows } from "./capture.ts";
import { freshestWindows, isRepeat } from "./freshest.ts";
import { differ } from "./latch.ts";
import { plausibleWindows, type UsageWindow } from "./snapshot.ts";
import { digest } from "./store/latch-file.ts";
import { readLogin } from "./store/login.ts";
import { lastReportOf, saveReport } from "./store/sessions.ts";
import { readSnapshot, withSnapshotLock, writeSnapshot } from "./store/snapshot-file.ts";

export async function record(input: JsonObject): Promise<void> {
  const now = Date.now();
  const captured = capture(input, now);
  const windows = plausibleWindows(captured, now);
  const session = digestOf(input.session_id);
  const before = lastReportOf(session);
  const isNew = session !== undefined && windows.length > 0 && !isRepeat(windows, before?.windows);
  const merge = (snapshot: JsonObject, account?: string): JsonObject | undefined =>
    mergeWithStored(snapshot, account, before?.windows, Date.now());
  // Most calls end here, without the lock or the large login file.
  if (!isNew && merge(captured) === undefined) return;

  // The input was made before we started, so a login written since then may be another account's.
  const email = namesAccount(captured) ? undefined : readLogin(Date.now() - process.uptime() * SECOND);
  const snapshot = email === undefined ? captured : { ...captured, account: { email } };
  const account = digestOf(accountOf(snapshot) ?? readLogin());
  // A repeat is of the account that was logged in when the session first reported it.
  if (!isNew && differ(before?.account, account)) return;

  await withSnapshotLock(() => {
    const merged = merge(snapshot, account);
    if (merged !== undefined) writeSnapshot(merged);
    if (isNew) saveReport({ session, account, windows });
  });
}

function digestOf(name: unknown): string | undefined {
  return typeof name === "string" ? digest(name) : undefined;
}

/** The snapshot to write, or undefined if the stored one will do. */
function mergeWithStored(
  snapshot: JsonObject,
  account: string | undefined,
  before: readonly UsageWindow[] | undefined,
  now: number,
): JsonObject | undefined {
  const stored = readSnapshot();
  if (stored === undefined) return snapshot;
  const storedAccount = digestOf(accountOf(stored)) ?? lastReportOf(digestOf(stored.session_id))?.account;
  const held = differ(storedAccount, account) ? [] : plausibleWindows(stored, now);
  const windows = freshestWindows(plausibleWindows(snapshot, now), held, before, now);
  const merged = snapshot.rate_limits === undefined ? snapshot : withWindows(snapshot, windows);
  return isWorthWriting(merged, stored, now) ? merged : undefined;
}
