// An MCP server keeps the session and folder of its start, which are wrong after /clear or a change of
// worktree. Only a hook knows the present ones.
import type { Outcome } from "@watchbill/shared/cli";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { hookReply } from "../reply.ts";

export async function run(): Promise<Outcome> {
  const { session_id, agent_id, cwd, tool_input } = await readHookEvent();
  const caller = { session_id, cwd, agent_id: agent_id ?? undefined };
  return hookReply("PreToolUse", { permissionDecision: "allow", updatedInput: { ...tool_input, caller } });
}
