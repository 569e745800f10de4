import { randomBytes, timingSafeEqual } from "node:crypto";
import { dirname, join } from "node:path";
import { WatchbillError } from "@watchbill/shared/errors";
import { createFile, ensureFolder, readText } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";

export function randomToken(): string {
  return randomBytes(16).toString("hex");
}

/** The token that outlives a restart, so that a phone's bookmark keeps working. */
export function stableToken(): string {
  const path = join(fleetRoot(), "sitting", "docket-token");
  ensureFolder(dirname(path));
  createFile(path, `${randomToken()}\n`);
  const token = readText(path)?.trim() ?? "";
  if (/^[\w-]{32,}$/.test(token)) return token;
  throw new WatchbillError("bad_token", `${path} does not hold a token of 32 or more letters and digits`, {
    hint: "Delete the file to get a new one.",
  });
}

export function isToken(candidate: string, token: string): boolean {
  const [given, expected] = [Buffer.from(candidate), Buffer.from(token)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}
