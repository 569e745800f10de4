import { hurryPushes } from "@watchbill/push/background";
import type { Outcome } from "@watchbill/shared/cli";
import { projectAround } from "@watchbill/shared/project/root";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { clientPid, interruption, isInteractiveClaude } from "../client-process.ts";
import { contextOf, type HookOptions } from "../event.ts";
import { openCall } from "../prompts/calls.ts";
import { carryStop } from "../prompts/carry.ts";
import { dialogOf } from "../prompts/dialog.ts";
import { stopOf } from "../prompts/stops.ts";
import { hookReply } from "../reply.ts";

export async function run({ client }: HookOptions): Promise<Outcome> {
  const shell = process.ppid;
  const event = await readHookEvent();
  // Anywhere else, a waiting hook hides the client's own dialog, or turns a quick denial into a long wait.
  const showsDialog = isInteractiveClaude(client) && !event.agent_id;
  if (!showsDialog && process.env.WATCHBILL_UNATTENDED !== "1") return {};

  const stop = stopOf(event);
  const call = openCall(event);
  try {
    const dialog = showsDialog ? dialogOf(clientPid(client), event.session_id) : undefined;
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
    call.close();
  }
}
