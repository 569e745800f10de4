import { endSession } from "@watchbill/escalations/asking/sessions";
import { hurryPushes, pushSoon } from "@watchbill/push/background";
import type { Outcome } from "@watchbill/shared/cli";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { contextOf, type HookOptions } from "../event.ts";
import { removeSessionFolder } from "../session-folder.ts";

export async function run({ client }: HookOptions): Promise<Outcome> {
  const event = await readHookEvent();
  removeSessionFolder(event.session_id);
  await endSession(await contextOf(event, client));
  // A hook that was killed could not clear its notification.
  pushSoon([]);
  hurryPushes();
  return {};
}
