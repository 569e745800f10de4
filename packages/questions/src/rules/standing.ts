import { pinOf } from "@watchbill/shared/keep-open";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Standing } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Hold, Probe } from "../model.ts";

export interface Claims {
  ledger: Standing | null;
  preparation: Standing | null;
  record: Escalation | undefined;
  /** The record holds the operator's ruling, and only its queue's watcher may close it. */
  awaitsWatcher: boolean;
  probes: readonly Probe[];
}

/** The present status of a release's target, or undefined if it cannot be read. */
export interface Statuses {
  task: (id: string) => string | undefined;
  escalation: (id: string) => string | undefined;
}

/** The first claim that still holds. Failing that, the first that was released, to tell the reader. */
export function findHold(claims: Claims, statuses: Statuses, now: number): Hold | undefined {
  const holds = listClaims(claims).map(([source, standing]) => ({
    source,
    standing,
    release: measure(standing, statuses, now),
  }));
  return holds.find(isInForce) ?? holds[0];
}

export function isInForce(hold: Hold | undefined): boolean {
  return hold !== undefined && hold.release?.released !== true;
}

function listClaims(claims: Claims): [Hold["source"], Standing][] {
  const listed: [Hold["source"], Standing][] = [];
  if (claims.ledger) listed.push(["ledger", claims.ledger]);
  if (claims.preparation) listed.push(["preparation", claims.preparation]);
  const pin = claims.record && pinOf(claims.record);
  if (pin) listed.push(["pin", { kind: "pin", ...pin, release: { manual: "its owner spends the pin" } }]);
  if (claims.awaitsWatcher && claims.record) {
    const release = { escalation_closed: claims.record.id };
    const evidence = "answered; the ruling is on the record as an amendment";
    listed.push(["ownership", { kind: "owned", owner: "the reconciliation watcher", release, evidence }]);
  }
  for (const { result, owner = "", ownerTask, evidence } of claims.probes) {
    if (result !== "owns") continue;
    const release = ownerTask
      ? { task_status_is: { task_id: ownerTask, statuses: ["cancelled", "done"] } }
      : { manual: `${owner} closes the record or hands it back` };
    listed.push(["ownership", { kind: "owned", owner, release, evidence }]);
  }
  return listed;
}

function measure({ release }: Standing, statuses: Statuses, now: number): Hold["release"] {
  if ("manual" in release) return null;
  const [status, awaited] =
    "task_status_is" in release
      ? [statuses.task(release.task_status_is.task_id), release.task_status_is.statuses]
      : [statuses.escalation(release.escalation_closed), ["resolved", "dismissed"]];
  return {
    observed: status ?? "unreadable",
    released: status !== undefined && awaited.includes(status),
    measured_at: formatTimestamp(now),
  };
}

/** What would end a standing, as a clause: `task 14 is done or cancelled`. */
export function describeRelease({ release }: Standing): string {
  if ("manual" in release) return release.manual;
  if ("escalation_closed" in release) return `${release.escalation_closed} is closed`;
  return `task ${release.task_status_is.task_id} is ${release.task_status_is.statuses.join(" or ")}`;
}
