// The only files: a lock, and what the user points us to. Everything else lives in the tracker.
import { join } from "node:path";
import { UsageError } from "@watchbill/shared/errors";
import { ensureFolder, readJson, readText } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { withLock } from "@watchbill/shared/lock";
import { validate } from "@watchbill/shared/validate";
import { type Supervision, supervisionShape } from "./state.ts";

/** One writer at a time for each project on this machine. Read the state inside `work`. */
export function withProjectLock<T>(project: string, work: () => Promise<T>): Promise<T> {
  const folder = join(fleetRoot(), "admission");
  ensureFolder(folder);
  return withLock(join(folder, `${encodeURIComponent(project)}.lock`), work);
}

/** The token in `file`, else in the file that `<variable>_FILE` names, else in `variable` itself. */
export function readToken(variable: string, file?: string): string | undefined {
  const path = file ?? process.env[`${variable}_FILE`];
  if (!path && !process.env[variable]) return undefined;
  // No message repeats the path, in case the token was given in its place.
  const source = path ? `the file for ${variable}` : variable;
  const token = (path ? readText(path) : process.env[variable])?.trim();
  if (token === undefined) throw new UsageError(`${source} does not exist`);
  if (!/^[!-~]+$/.test(token)) throw new UsageError(`${source} must hold one token and nothing else`);
  return token;
}

export function readStateFile(path: string): Supervision {
  const value = readJson(path);
  if (value === undefined) throw new UsageError(`the state file ${path} does not exist`);
  return validate(supervisionShape, value, path);
}
