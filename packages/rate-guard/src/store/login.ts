import { statSync } from "node:fs";
import { readText } from "@watchbill/shared/files";
import { asEmail, fieldOf, fieldsIn } from "../snapshot.ts";
import { loginPath } from "./paths.ts";

// The file also holds every project's history, so it can be far larger than a record.
const MAX_LOGIN_BYTES = 256 * 2 ** 20;

/** The address that is logged in, if the file was last written before `writtenBefore`. Never print it. */
export function readLogin(writtenBefore: number = Number.POSITIVE_INFINITY): string | undefined {
  try {
    const state = fieldsIn(readText(loginPath(), MAX_LOGIN_BYTES) ?? "");
    const settled = statSync(loginPath()).mtimeMs < writtenBefore;
    return settled ? asEmail(fieldOf(state, "oauthAccount", "emailAddress")) : undefined;
  } catch {
    return undefined;
  }
}
