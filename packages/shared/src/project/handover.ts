import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDirectory, listFolder } from "../files/index.ts";

export const HANDOVER = "l2-handover.md";

/** Where a watcher that uses the Python tools left its handover: the usual file, else the last in `plans/`. */
export function findHandoverFile(projectRoot: string): string | undefined {
  const usual = join(projectRoot, "data", "escalations", HANDOVER);
  if (existsSync(usual)) return usual;
  const plans = join(projectRoot, "plans");
  const names = isDirectory(plans) ? listFolder(plans) : [];
  const last = names.findLast((name) => /^l2-watcher-handover-.*\.md$/.test(name));
  return last && join(plans, last);
}
