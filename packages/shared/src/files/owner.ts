import { lchownSync, statSync } from "node:fs";
import { dirname } from "node:path";

/** Gives what root has just made to its folder's owner, who could otherwise no longer use that folder. */
export function takeFolderOwner(path: string): void {
  if (process.geteuid?.() !== 0) return;
  try {
    const { uid, gid } = statSync(dirname(path));
    if (uid !== 0) lchownSync(path, uid, gid);
  } catch {
    // Some file systems and user namespaces refuse it, and the write itself is still good.
  }
}
