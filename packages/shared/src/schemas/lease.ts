// Checked without zod: every heartbeat reads a lease, and loading zod would take longer than the rest.
import { parse } from "lossless-json";
import { isJsonObject } from "../json.ts";

/** Where a pid means something. A key is missing where the system does not tell. */
export interface PidScope {
  host?: string;
  boot_id?: string;
  pid_namespace?: string;
}

/** The body of a `.lease` file. The first four keys are shared with the Python tool. */
export interface LeaseBody extends PidScope {
  session_slug: string;
  pid: number;
  start_ts: string;
  record_slug: string;
  /** When `pid` started, in clock ticks since boot. It tells the holder from a later user of its pid. */
  pid_start?: number;
  /** The `lease-run` process that looks after `pid`. */
  runner_pid?: number;
  runner_start?: number;
  /** A process that lives for as long as any that has inherited a descriptor from the run's command. */
  follower_pid?: number;
  follower_start?: number;
  /** How long the lease outlasts a heartbeat, if not for the usual two hours. */
  ttl_secs?: number;
  token?: number;
}

/** Undefined means a corrupt body. An optional key of the wrong type counts as missing. */
export function parseLeaseBody(text: string): LeaseBody | undefined {
  const fields = parseWithIntegers(text);
  if (!isJsonObject(fields)) return undefined;
  const [session_slug, start_ts] = [asText(fields.session_slug), asText(fields.start_ts)];
  const [pid, record_slug] = [asInteger(fields.pid), asText(fields.record_slug ?? "")];
  if (session_slug === undefined || pid === undefined) return undefined;
  if (start_ts === undefined || record_slug === undefined) return undefined;
  return {
    session_slug,
    pid,
    start_ts,
    record_slug,
    host: asText(fields.host),
    boot_id: asText(fields.boot_id),
    pid_namespace: asText(fields.pid_namespace),
    pid_start: asInteger(fields.pid_start),
    runner_pid: asInteger(fields.runner_pid),
    runner_start: asInteger(fields.runner_start),
    follower_pid: asInteger(fields.follower_pid),
    follower_start: asInteger(fields.follower_start),
    ttl_secs: asInteger(fields.ttl_secs),
    token: asInteger(fields.token),
  };
}

// JSON.parse cannot tell 7.0 from 7, and the Python tool takes only the second for a pid.
function parseWithIntegers(text: string): unknown {
  try {
    return parse(text, null, {
      parseNumber: (digits: string): number => (/^-?\d+$/.test(digits) ? Number(digits) : Number.NaN),
      onDuplicateKey: ({ newValue }: { newValue: unknown }): unknown => newValue,
    });
  } catch {
    return undefined;
  }
}

function asText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function asInteger(value: unknown): number | undefined {
  return typeof value === "number" && Number.isInteger(value) ? value : undefined;
}
