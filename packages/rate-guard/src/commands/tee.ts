import { lines, type Outcome, readInput, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import type { JsonObject } from "@watchbill/shared/json";
import { record } from "../record.ts";
import { fieldsIn, plausibleWindows } from "../snapshot.ts";
import { usageLine } from "../usage-line.ts";

export async function run(_flags: unknown, command: string[]): Promise<Outcome> {
  if (command.length > 0) {
    const { runWrapped } = await import("../wrapped-command.ts");
    return { exitCode: await runWrapped(command, (text) => tryToRecord(fieldsIn(text))) };
  }
  const input = fieldsIn(await readInput("-").catch(() => ""));
  await tryToRecord(input);
  const line = usageLine(plausibleWindows(input, Date.now()));
  return { output: lines([line], { status_line: line }) };
}

/** Never throws: the status line matters more than the snapshot. */
async function tryToRecord(input: JsonObject): Promise<void> {
  if (Object.keys(input).length === 0) return;
  await record(input).catch((error: unknown) =>
    warn(`the usage snapshot was not saved: ${messageOf(error)}`),
  );
}
