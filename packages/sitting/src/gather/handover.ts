import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDirectory, listFolder } from "@watchbill/shared/files";

const NAME = "l2-handover.md";

/** A project's own handover: beside its queue, else the last one by name in `plans/`. */
export function findHandover(projectRoot: string | null, queueDir: string | null): string | undefined {
  const beside = [
    queueDir && join(queueDir, NAME),
    projectRoot && join(projectRoot, "data", "escalations", NAME),
  ];
  const current = beside.find((path) => path && existsSync(path));
  if (current || projectRoot === null) return current ?? undefined;
  const plans = join(projectRoot, "plans");
  const names = isDirectory(plans) ? listFolder(plans) : [];
  const last = names.findLast((name) => /^l2-watcher-handover-.*\.md$/.test(name));
  return last && join(plans, last);
}
