import { type Outcome, report, type Terminal } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { counted, ellipsize, oneLine } from "@watchbill/shared/text";
import { checkTasksDb, type Health } from "../tasks-db.ts";

export async function run({
  projectRoot,
  accept,
}: {
  projectRoot?: string;
  accept?: boolean;
}): Promise<Outcome> {
  const health = await checkTasksDb(findProjectRoot(projectRoot), accept);
  return {
    output: report(health, (terminal) => summarise(health, terminal)),
    exitCode: health.status === "ok" ? EXIT.done : EXIT.failed,
  };
}

function summarise(health: Health, { colour }: Terminal): string {
  const { status, count, missing, previous_count: before, previous_read_at: when } = health;
  const earlier = when === null ? "this is the first reading" : `${before} at ${oneLine(when)}`;
  const counts = `Integrity is ok. ${counted(count, "task")}; ${earlier}.`;
  if (status === "ok") return colour.green(counts);
  const lost = `${counted(missing.length, "task")} gone: ${ellipsize(oneLine(missing.join(", ")), 300)}`;
  return `${counts}\n${colour.red(lost)}\nIf they were removed on purpose, run this again with --accept.`;
}
