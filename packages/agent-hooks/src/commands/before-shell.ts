// Codex lets one program out of its sandbox to ask: the launcher that setup wrote, named by its full path.
// This puts that path in place of `watchbill`. Codex's own rules still judge the whole command.
import type { Outcome } from "@watchbill/shared/cli";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { shellQuote } from "@watchbill/shared/text";
import { hookReply } from "../reply.ts";

export async function run(): Promise<Outcome> {
  const command = (await readHookEvent()).tool_input?.command;
  const launcher = process.env.WATCHBILL_LAUNCHER;
  if (typeof command !== "string" || !command.startsWith("watchbill ") || !launcher) return {};
  // Its rules can match a quoted path only as an argument.
  const updatedInput = { command: `/bin/sh ${shellQuote(launcher)}${command.slice("watchbill".length)}` };
  return hookReply("PreToolUse", { permissionDecision: "allow", updatedInput });
}
