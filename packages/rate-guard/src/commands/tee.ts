import { lines, type Outcome, readInput, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import type { JsonObject } from "@watchbill/shared/json";
import { SECOND } from "@watchbill/shared/time";
import { capture, isWorthWriting, namesAccount } from "../capture.ts";
import { fieldsIn, plausibleWindows } from "../snapshot.ts";
import { readLogin } from "../store/login.ts";
import { readSnapshot, writeSnapshot } from "../store/snapshot-file.ts";
import { usageLine } from "../usage-line.ts";

export async function run(_flags: unknown, command: string[]): Promise<Outcome> {
  if (command.length > 0) {
    const { runWrapped } = await import("../wrapped-command.ts");
    return { exitCode: await runWrapped(command, (text) => record(fieldsIn(text))) };
  }
  const input = fieldsIn(await readInput("-").catch(() => ""));
  await record(input);
  const line = usageLine(plausibleWindows(input, Date.now()));
  return { output: lines([line], { status_line: line }) };
}

/** Never throws: the status line matters more than the snapshot. */
async function record(input: JsonObject): Promise<void> {
  if (Object.keys(input).length === 0) return;
  try {
    const snapshot = capture(input, Date.now());
    const isWanted = (): boolean => isWorthWriting(snapshot, readSnapshot(), Date.now());
    if (!isWanted()) return;
    // The input was made before we started, so a login written since then may be another account's.
    const email = namesAccount(snapshot) ? undefined : readLogin(Date.now() - process.uptime() * SECOND);
    await writeSnapshot(email === undefined ? snapshot : { ...snapshot, account: { email } }, isWanted);
  } catch (error) {
    warn(`the usage snapshot was not saved: ${messageOf(error)}`);
  }
}
