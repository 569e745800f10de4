// What other surfaces call. With no push address, it reads the settings and loads nothing more.
import { pushSoon } from "@watchbill/push/background";
import { readSettings } from "@watchbill/shared/settings";
import type { Context } from "@watchbill/storage";

/** Runs `work`. Meanwhile this process offers to hear taps and to retry pushes, for the whole host. */
export async function whileListening<Result>(context: Context, work: () => Promise<Result>): Promise<Result> {
  if (!isPushing()) return work();
  const release = (await import("./listener.ts")).startListening(context);
  try {
    return await work();
  } finally {
    release();
    // Whoever answered may have been unable to clear the notification.
    pushSoon([]);
  }
}

/** Applies the taps that were made while nothing was running. What is still to be pushed goes afterwards. */
export async function catchUpWithPhone(context: Context): Promise<void> {
  if (!isPushing()) return;
  await (await import("./listener.ts")).catchUp(context);
  pushSoon([]);
}

export function isPushing(): boolean {
  try {
    const { ntfy_url, notify_command } = readSettings();
    return Boolean(ntfy_url || notify_command);
  } catch {
    // Broken settings must not keep an agent from its answer.
    return false;
  }
}
