// What is on disk between bursts. It is read without the product's code, which is what is on trial.
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import type { Sandbox } from "@watchbill/testkit";

export const QUEUE = "data/escalations";
export const LEASE = "watcher";

export interface Escalation {
  id: string;
  summary: string;
  status: string;
  resolution: string | null;
  members: string[];
  pin_declared_by: string[];
}

export interface Decision {
  id: string;
  escalation_id: string;
  state: string;
  closing_evidence?: string;
}

export interface Files {
  /** Root and archive. An id that is in both appears twice. */
  escalations: Escalation[];
  decisions: Decision[];
  excluded: string[];
  leaseHolder: string | undefined;
}

export function readFiles(box: Sandbox): Files {
  const lease = readIfPresent(leasePath(box));
  return {
    escalations: readRecords(box.path(QUEUE), /^esc-.*\.json$/),
    decisions: readRecords(join(box.fleet, "decisions"), /\.json$/),
    excluded: readIfPresent(box.path(QUEUE, ".watcher-rearm-exclude"))?.match(/.+/g) ?? [],
    leaseHolder: lease === undefined ? undefined : JSON.parse(lease).session_slug,
  };
}

/** Makes it three hours since the holder's last heartbeat. */
export function ageLease(box: Sandbox): void {
  const then = new Date(Date.now() - 3 * 3_600_000);
  utimesSync(leasePath(box), then, then);
}

function leasePath(box: Sandbox): string {
  return join(box.fleet, "leases", `${LEASE}.lease`);
}

function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

function readRecords<T>(folder: string, name: RegExp): T[] {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return paths
    .filter((path) => name.test(basename(path)))
    .sort()
    .map((path) => JSON.parse(readFileSync(join(folder, path), "utf8")));
}
