import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";

/** Whether `path` is a regular file under `root`, and reached through no link. */
export function isPlainFile(root: string, path: string): boolean {
  const full = join(root, path);
  try {
    return realpathSync.native(full) === full && statSync(full).isFile();
  } catch {
    return false;
  }
}
