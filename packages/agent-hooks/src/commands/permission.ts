import { isPushing } from "@watchbill/phone/listening";
import { hurryPushes } from "@watchbill/push/background";
import type { Outcome } from "@watchbill/shared/cli";
import { projectAround } from "@watchbill/shared/project/root";
import type { Client } from "@watchbill/shared/session/asker";
import { type HookEvent, readHookEvent } from "@watchbill/shared/session/hook";
import { clientPid, interruption, isInteractiveClaude } from "../client-process.ts";
import { contextOf, type HookOptions } from "../event.ts";
import { clearPushIfKilled } from "../prompts/after-kill.ts";
import { openCall } from "../prompts/calls.ts";
import { carryStop } from "../prompts/carry.ts";
import { type Dialog, dialogOf } from "../prompts/dialog.ts";
import { stopOf } from "../prompts/stops.ts";
import { hookReply } from "../reply.ts";

export async function run({ client }: HookOptions): Promise<Outcome> {
  const shell = process.ppid;
  const event = await readHookEvent();
  const isUnattended = process.env.WATCHBILL_UNATTENDED === "1";
  const dialog = visibleDialog(event, client, isUnattended);
  // With no dialog on the screen, a waiting hook would hide it, or turn a quick denial into a long wait.
  if (dialog === undefined && !isUnattended) return {};

  const stop = stopOf(event);
  const call = openCall(event);
  const cancelClearing = isPushing() ? clearPushIfKilled() : undefined;
  try {
    const interrupted = interruption(client, {
      // A client may end a hook by killing only its shell.
      isOver: () => process.ppid !== shell || !call.isOpen() || dialog?.hasClosed() === true,
      folders: [call.folder, ...(dialog ? [dialog.folder] : [])],
    });
    const context = await contextOf(event, client);
    const queue = await context.storage.queues.prompts(projectAround(event.cwd));
    const decision = await carryStop(context, queue, stop, interrupted);
    hurryPushes();
    if (decision?.behavior === "allow" && client === "claude-code") call.markAllowed();
    return decision ? hookReply("PermissionRequest", { decision }) : {};
  } finally {
    cancelClearing?.();
    call.close();
  }
}

function visibleDialog(event: HookEvent, client: Client, isUnattended: boolean): Dialog | undefined {
  if (!isInteractiveClaude(client)) return undefined;
  const dialog = dialogOf(clientPid(client), event.session_id);
  // The event does not say whether a subagent is in the background. The open dialog may be another's, so an
  // unattended prompt must outlast it.
  return !event.agent_id || (!isUnattended && dialog.isOpen()) ? dialog : undefined;
}
