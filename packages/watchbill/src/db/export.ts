import { type Outcome, report, warn } from "@watchbill/shared/cli";
import { counted } from "@watchbill/shared/text";
import { exportFiles } from "@watchbill/storage/postgres/transfer/export";
import { requiredUrl } from "./address.ts";

export async function run(_flags: object, folder: string): Promise<Outcome> {
  const done = await exportFiles(requiredUrl(), folder, warn);
  const summary = `Wrote ${counted(done.records, "record")} to ${done.fleet_root}. Set CLAUDE_FLEET_ROOT to it, and unset the database.`;
  return { output: report(done, () => summary) };
}
