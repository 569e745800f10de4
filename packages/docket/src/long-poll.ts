// The page follows the sitting by long polling, which passes through any tunnel; many buffer a stream.

import type { LiveSitting } from "@watchbill/questions/view/live-sitting";
import type { Snapshot } from "@watchbill/questions/view/view";
import { sha256 } from "@watchbill/shared/digest";
import { SECOND } from "@watchbill/shared/time";

/** Shorter than a proxy's patience. It also bounds the delay for sources that are not watched. */
const LONGEST_WAIT = 20 * SECOND;

/** The sitting, as soon as it differs from revision `after`, or else after a while. */
export async function nextSitting(
  live: LiveSitting,
  after: string | undefined,
  signal: AbortSignal,
): Promise<Omit<Snapshot, "applied"> | undefined> {
  let snapshot: Omit<Snapshot, "applied"> | undefined;
  for await (const _ of live.context.storage.changes(live.topics, { timeout: LONGEST_WAIT, signal })) {
    const sitting = await live.read();
    // A new queue counts as a change, so that the next request watches it too.
    const revision = sha256(JSON.stringify([sitting, live.topics]));
    snapshot = { revision, sitting };
    if (revision !== after) break;
  }
  return snapshot;
}
