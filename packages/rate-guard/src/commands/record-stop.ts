import { isTerminal, type Outcome, readInput, report } from "@watchbill/shared/cli";
import { MAX_NAME_BYTES } from "@watchbill/shared/limits";
import { formatSeconds } from "@watchbill/shared/time";
import { fieldsIn } from "../snapshot.ts";
import { appendStop } from "../store/stops.ts";

export async function run(): Promise<Outcome> {
  // That the hook ran is the news. Its input only adds the session.
  const input = isTerminal("stdin") ? "" : await readInput("-").catch(() => "");
  const { session_id } = fieldsIn(input);
  const isId = typeof session_id === "string" && Buffer.byteLength(session_id) <= MAX_NAME_BYTES;
  const detected_at = formatSeconds(Date.now());
  await appendStop({
    detected_at,
    hook_event_name: "StopFailure",
    matcher: "rate_limit",
    session_id: isId ? session_id : undefined,
  });
  return { output: report({ recorded: true, detected_at }, () => `Recorded a stop at ${detected_at}.`) };
}
