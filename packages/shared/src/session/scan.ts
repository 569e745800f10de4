import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { codeOf, messageOf } from "../errors.ts";
import { readJson, readText } from "../files/read.ts";
import { fleetRoot } from "../fleet.ts";
import { parseOutcome, type Session, type SessionOutcome, sessionSchema } from "../schemas/session.ts";
import { validate } from "../validate.ts";

export interface StoredSession {
  /** The folder that holds its `record.json`. */
  folder: string;
  /** With every field that its writer stored, such as `role`, `project` and `escalation_id`. */
  record: Session;
}

export interface SessionScan {
  sessions: StoredSession[];
  unreadable: { path: string; error: string }[];
}

export function sessionsFolder(root: string = fleetRoot()): string {
  return join(root, "sessions");
}

/** Every session record, in folder order. Throws if `parent` itself is missing or cannot be listed. */
export function scanSessions(parent: string = sessionsFolder()): SessionScan {
  const scan: SessionScan = { sessions: [], unreadable: [] };
  for (const key of readdirSync(parent).sort()) {
    const folder = join(parent, key);
    const path = join(folder, "record.json");
    try {
      const value = readJson(path);
      if (value !== undefined) scan.sessions.push({ folder, record: validate(sessionSchema, value, path) });
    } catch (error) {
      if (codeOf(error) !== "ENOTDIR") scan.unreadable.push({ path, error: messageOf(error) });
    }
  }
  return scan;
}

/** How a session says that it ended. Its result file is optional, so a bad one is no outcome. */
export function readOutcome({ folder, record }: StoredSession): SessionOutcome | undefined {
  const named = typeof record.result_file === "string" && record.result_file;
  try {
    const text =
      (named ? readText(resolve(folder, named)) : undefined) ?? readText(join(folder, "result.md"));
    return parseOutcome(text ?? "");
  } catch {
    return undefined;
  }
}
