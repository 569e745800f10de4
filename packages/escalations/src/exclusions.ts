// The ids that a watcher must not wake for.
import { checkId, type Queue, type StoredText } from "@watchbill/storage";
import { parseExclusions, withExclusions, withoutExclusions } from "./rules/exclusions.ts";

/** The exclude list of the watcher for one level, or for all levels. A watcher creates it when it first waits. */
export function excludeList(queue: Queue, level?: number): StoredText {
  return queue.text(`.watcher-rearm-exclude${level === undefined ? "" : `-l${level}`}`);
}

/** A missing list is empty; an unreadable one throws. */
export async function readExclusions(list: StoredText): Promise<Set<string>> {
  return parseExclusions((await list.read()) ?? "");
}

/** Returns whether the list changed. */
export function addExclusions(list: StoredText, ids: readonly string[]): Promise<boolean> {
  for (const id of ids) checkId(id);
  return list.update((text) => withExclusions(text ?? "", ids));
}

/** Returns whether the list changed. Other lines, comments included, stay as they are. */
export function removeExclusions(list: StoredText, ids: readonly string[]): Promise<boolean> {
  return list.update((text) => text && withoutExclusions(text, ids));
}
