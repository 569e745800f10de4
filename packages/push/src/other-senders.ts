// For the tools that push on their own account, so that a person is not told the same thing twice.
import { type ItemKey, keyText } from "@watchbill/shared/schemas/preparation";
import { readSettings } from "@watchbill/shared/settings";
import type { Context } from "@watchbill/storage";
import { readOutbox, topicChannel } from "./outbox.ts";
import { syncPushes } from "./sync.ts";
import { readWaiting } from "./waiting.ts";

/**
 * If this is the saved topic and the record waits for a person, pushes it unless it has been, and gives
 * true. A failed push throws.
 */
export async function pushAsQuestion(context: Context, topicUrl: string, key: ItemKey): Promise<boolean> {
  const settings = { ...readSettings(), notify_command: undefined };
  if (!settings.ntfy_url || topicChannel(settings.ntfy_url) !== topicChannel(topicUrl)) return false;
  if ((await readWaiting(context, [key])).notices.size === 0) return false;
  const [failure] = await syncPushes(context, settings, [key], new AbortController().signal);
  if (failure !== undefined) throw new Error(failure);
  return true;
}

/** The `keyText` of each question that was pushed to this topic at `since` or later. */
export async function pushedSince(context: Context, topicUrl: string, since: number): Promise<Set<string>> {
  const entries = Object.values((await readOutbox(context, topicChannel(topicUrl))).entries);
  const recent = entries.filter(({ next, tried_at }) => next === null && (tried_at ?? 0) >= since);
  return new Set(recent.map(({ key }) => keyText(key)));
}
