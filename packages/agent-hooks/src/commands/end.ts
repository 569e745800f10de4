import { endSession } from "@watchbill/escalations/asking/sessions";
import { hurryPushes, pushSoon } from "@watchbill/push/background";
import type { Outcome } from "@watchbill/shared/cli";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { contextOf, type HookOptions } from "../event.ts";
import { forgetOldPrompts } from "../prompts/tidy.ts";
import { removeSessionFolder } from "../session-folder.ts";

export async function run({ client }: HookOptions): Promise<Outcome> {
  const event = await readHookEvent();
  removeSessionFolder(event.session_id);
  const context = await contextOf(event, client);
  await endSession(context);
  // A prompt's notification may be left over, if the push server could not be reached.
  pushSoon([]);
  hurryPushes();
  await forgetOldPrompts(context);
  return {};
}
