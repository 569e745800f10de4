// Claude Code's side of a hook: an event as JSON on stdin, and stdout as context for the agent.
import * as z from "zod/mini";
import { readInput } from "../cli/input.ts";
import { parseJson } from "../json.ts";
import { validate } from "../validate.ts";

/** Claude Code keeps no more characters than this of a hook's output. */
export const HOOK_OUTPUT_LIMIT = 10_000;

const eventSchema = z.object({
  hook_event_name: z.optional(z.string()),
  cwd: z.string(),
  session_id: z.string(),
  /** Only in a subagent. */
  agent_id: z.nullish(z.string()),
  prompt: z.optional(z.string()),
  tool_name: z.optional(z.string()),
  tool_input: z.optional(z.record(z.string(), z.unknown())),
});

export type HookEvent = z.output<typeof eventSchema>;

export async function readHookEvent(): Promise<HookEvent> {
  const source = "the hook's event";
  return validate(eventSchema, parseJson(await readInput("-"), source), source);
}
