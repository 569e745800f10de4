// A take is two writes, and no tracker makes them one. The comment goes first and the label, which is
// what starts the work, last. So work never starts unannounced, and an interrupted take leaves an issue
// that is still a candidate, where the next take finds the comment and adds only the label.

import { hasName } from "@watchbill/github/shapes";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import type { Facts } from "./issue.ts";
import type { DesignGate } from "./options.ts";
import { announcement } from "./rules/announcement.ts";
import { isUncertain, readFully, type Tracker } from "./tracker.ts";

export interface FailedTake {
  key: string;
  /** What the issue is left as. `unknown` means that the last write may have taken effect. */
  left: "untouched" | "announced" | "unknown";
  error: string;
  code: string;
}

/** Resolves to undefined once the issue has both. The caller holds the project's lock. */
export async function handOver(
  tracker: Tracker,
  facts: Facts,
  gate?: DesignGate,
): Promise<FailedTake | undefined> {
  const { key } = facts;
  const failed = (left: FailedTake["left"], error: unknown): FailedTake => ({
    key,
    left,
    error: messageOf(error),
    code: codeOf(error) ?? "failed",
  });

  let withdraw: (() => Promise<unknown>) | undefined;
  try {
    if (!facts.announced) withdraw = await tracker.comment(key, announcement(facts, tracker, gate));
  } catch (error) {
    if (!isUncertain(error)) return failed("untouched", error);
    // Never sent twice: the first may only be slow.
    const reread = await tracker
      .issue(key)
      .then((issue) => readFully(tracker, issue))
      .catch(() => undefined);
    if (!reread?.announced) return failed("unknown", error);
  }

  try {
    await addLabel(tracker, key);
    await tracker.untilCounted?.(key);
    return undefined;
  } catch (error) {
    if (isUncertain(error)) return failed("unknown", error);
    const withdrawn = await withdraw?.().then(
      () => true,
      () => false,
    );
    return failed(withdrawn ? "untouched" : "announced", error);
  }
}

/** Adding a label twice does no harm, so a write whose outcome is uncertain gets a second try. */
async function addLabel(tracker: Tracker, key: string): Promise<void> {
  try {
    await tracker.addLabel(key);
  } catch (error) {
    if (!isUncertain(error)) throw error;
    try {
      const current = await tracker.issue(key);
      if (!hasName(current.labels, tracker.label)) await tracker.addLabel(key);
    } catch {
      // Whatever went wrong now, it is the first write that remains in doubt.
      throw error;
    }
  }
}
