// Ids are file names in one back end and can be exported from any other, so all follow the same rules.
import { basename } from "node:path";
import fnv1a from "@sindresorhus/fnv1a";
import { UsageError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";

/** Where the Python tools keep a project's queues, below its root. */
export const MAIN_QUEUE = "/data/escalations";
export const RECONCILIATION_QUEUE = "/data/reconciliation/escalations";

/** Refuses an id that could name anything but a file in its queue's own folder. */
export function checkId(id: string, label: string = "the escalation id"): string {
  if (/[/\\]/.test(checkName(label, id))) {
    throw new UsageError(`${label} holds a path separator: ${JSON.stringify(id)}`);
  }
  return id;
}

export function isUsableId(id: string): boolean {
  try {
    checkId(id);
    return true;
  } catch {
    return false;
  }
}

/** A task's ids are `esc-<key>-<n>`. Tasks such as `a/b` and `a-b` share a key, and so a counter. */
export function idKeyOf(taskId: string): string {
  // A branch's name is a likely task id. A path, such as `../7` or `/tmp`, is a mistake.
  const isBranchLike = taskId.split("/").every((part) => !/^\.{0,2}$/.test(part));
  const key = checkId(isBranchLike ? taskId.replaceAll("/", "-") : taskId, "the task id");
  checkId(`esc-${key}-1`, "the id made from this task id");
  return key;
}

export function labelOf(title: string): string {
  return title.replace(/[^\w-]+/g, "_").slice(0, 40);
}

/** A name that a person can recognise and that no other path or queue id shares. */
export function readableName(id: string, title: string = basename(id)): string {
  return `${labelOf(title)}-${fnv1a(id, { size: 64 }).toString(16).padStart(16, "0")}`;
}
