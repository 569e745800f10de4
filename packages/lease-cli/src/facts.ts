import { type LinkState, linkState } from "@watchbill/shared/session/links";
import { formatTimestamp } from "@watchbill/shared/time";
import { wholeSeconds } from "./messages.ts";
import { isStale, type Lease } from "./staleness.ts";

/** What `lease-show` and `lease-list` print, in order. */
export interface LeaseFacts {
  name: string;
  state: "held" | "unreadable";
  holder_slug: string | undefined;
  holder_pid: number | undefined;
  holder_pid_alive: boolean;
  heartbeat_ts: string;
  heartbeat_age_secs: number;
  reclaimable: boolean;
  holder_record: LinkState;
  holder_record_slug: string | undefined;
}

export async function factsOf(lease: Lease): Promise<LeaseFacts> {
  const { name, body, heartbeat, age, liveness } = lease;
  const reclaimable = isStale(lease);
  return {
    name,
    state: body ? "held" : "unreadable",
    holder_slug: body?.session_slug,
    holder_pid: body?.pid,
    // A pid that cannot be probed is taken to live for as long as its heartbeat does.
    holder_pid_alive: liveness === "unknown" ? body !== undefined && !reclaimable : liveness !== "dead",
    heartbeat_ts: formatTimestamp(heartbeat),
    heartbeat_age_secs: wholeSeconds(age),
    reclaimable,
    holder_record: await linkState(body?.record_slug ?? ""),
    holder_record_slug: body?.record_slug || undefined,
  };
}
