import { type Outcome, report, warn } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { counted } from "@watchbill/shared/text";
import { importFiles } from "@watchbill/storage/postgres/transfer/import";
import { requiredUrl } from "./address.ts";

export async function run(): Promise<Outcome> {
  const done = await importFiles(requiredUrl(), warn);
  const { copied, clashes, unreadable } = done;
  for (const clash of clashes)
    warn(
      `${clash.id} in ${clash.in} clashes with an id in the database, and stays only in the files. If it is open, finish it with no database set`,
    );
  for (const { reason } of unreadable) warn(`not copied: ${reason}`);
  const counts = Object.entries(copied).map(([things, count]) => counted(count, things.slice(0, -1)));
  const summary = [
    `Copied ${counts.join(", ")} to ${done.database}.`,
    ...done.left_in_files.map((id) => `Stays in files: ${id}`),
  ];
  return {
    output: report(done, () => summary.join("\n")),
    exitCode: clashes.length + unreadable.length > 0 ? EXIT.failed : EXIT.done,
  };
}
