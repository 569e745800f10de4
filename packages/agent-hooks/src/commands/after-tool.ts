import type { Outcome } from "@watchbill/shared/cli";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { closeAllCalls, closeCall } from "../prompts/calls.ts";

/** The event that ends a whole batch of calls names no tool. */
export async function run(): Promise<Outcome> {
  const event = await readHookEvent();
  (event.tool_name === undefined ? closeAllCalls : closeCall)(event);
  return {};
}
