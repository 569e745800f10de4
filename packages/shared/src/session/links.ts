// How a lease or a decision points at the session that made it. Nothing here throws. The schema is
// loaded only once there is a record to check, as most machines have none.
import { join } from "node:path";
import { readJson, readText } from "../files/read.ts";
import { fleetRoot } from "../fleet.ts";
import type { Session } from "../schemas/session.ts";
import { ownPid } from "./caller.ts";

export type LinkState = "unlinked" | "unreadable" | "absent" | "exited" | "active";

const KEY = /^(?!\.+$)[\w.-]+$/;

/** The key of the session record that `pid` owns, or `""`. */
export async function recordSlugOfPid(pid: number, root: string = fleetRoot()): Promise<string> {
  try {
    const key = readText(join(root, "sessions-by-pid", `${pid}`))?.trim() ?? "";
    return KEY.test(key) && (await readLinked(key, root))?.claude_owner_pid === pid ? key : "";
  } catch {
    return "";
  }
}

/** The key of the calling session's record, or `""`. A shared host's pid names no one session. */
export async function callerRecordSlug(root: string = fleetRoot()): Promise<string> {
  const pid = ownPid();
  return pid === undefined ? "" : recordSlugOfPid(pid, root);
}

/** What has become of the session that a stored `record_slug` names. */
export async function linkState(recordSlug: string, root: string = fleetRoot()): Promise<LinkState> {
  if (recordSlug === "") return "unlinked";
  if (!KEY.test(recordSlug)) return "unreadable";
  try {
    const session = await readLinked(recordSlug, root);
    if (session === undefined) return "absent";
    const { hasEnded } = await import("../schemas/session.ts");
    return hasEnded(session) ? "exited" : "active";
  } catch {
    return "unreadable";
  }
}

async function readLinked(key: string, root: string): Promise<Session | undefined> {
  const value = readJson(join(root, "sessions", key, "record.json"));
  if (value === undefined) return undefined;
  const { linkableSessionSchema } = await import("../schemas/session.ts");
  return linkableSessionSchema.parse(value);
}
