import type { Standing } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Hold } from "../model.ts";

/** The present status of a release's target, or undefined if it cannot be read. */
export interface Statuses {
  task: (id: string) => string | undefined;
  escalation: (id: string) => string | undefined;
}

export function isInForce({ release }: Hold): boolean {
  return release?.released !== true;
}

export function measureRelease({ release }: Standing, statuses: Statuses, now: number): Hold["release"] {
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
