import { join } from "node:path";
import { WatchbillError } from "@watchbill/shared/errors";
import { isPresent, readText } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";

const SETTING = "database_url";

/**
 * The address of the team's database, or undefined for files. It holds a password, so no error quotes it.
 * The settings are read without their schema, which a heartbeat has no time to load.
 */
export function databaseUrl(): string | undefined {
  const variable = process.env.WATCHBILL_DATABASE_URL?.trim();
  if (variable) return checked(variable, "WATCHBILL_DATABASE_URL");
  const path = join(fleetRoot(), "watchbill.json");
  const text = isPresent(path) ? readLeniently(path) : "";
  if (!text.includes(SETTING)) return undefined;
  let setting: unknown;
  try {
    setting = JSON.parse(text)[SETTING];
  } catch {
    throw badAddress(`${path} names a database, but is not valid JSON`, "Repair the file.");
  }
  return setting ? checked(`${setting}`.trim(), `${SETTING} in ${path}`) : undefined;
}

/** Settings that name no database must not stop a question, however broken they are. */
function readLeniently(path: string): string {
  try {
    return readText(path) ?? "";
  } catch (error) {
    if (!(error instanceof WatchbillError)) throw error;
    if (error.code !== "not_utf8") return "";
    return process.getBuiltinModule("node:fs").readFileSync(path, "latin1").replaceAll("\0", "");
  }
}

// An unescaped `/`, `?` or `#` would turn part of the password into a host's name, which errors do quote.
function checked(url: string, source: string): string {
  if (/^postgres(ql)?:\/\/[^/?#]*([/?][^@]*)?$/.test(url)) return url;
  throw badAddress(
    `${source} is not a PostgreSQL address`,
    "Write it as postgres://USER:PASSWORD@HOST/DATABASE, with any /, ?, # or @ inside a part percent-encoded.",
  );
}

function badAddress(message: string, hint: string): WatchbillError {
  return new WatchbillError("bad_database_url", message, { hint });
}
