// Checking a ledger is a fifth of a brief's time. The very text that this host last saved needs none.
import { join } from "node:path";
import { sha256 } from "@watchbill/shared/digest";
import { codeOf, EXIT, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { readText } from "@watchbill/shared/files";
import { parseJson } from "@watchbill/shared/json";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { validate } from "@watchbill/shared/validate";
import { writeDigest } from "./cache.ts";

const digestPath = (fleetRoot: string): string => join(fleetRoot, "cache", "ledger.sha256");

export function noteSaved(fleetRoot: string, text: string): void {
  writeDigest(digestPath(fleetRoot), sha256(text));
}

function wasLastSaved(fleetRoot: string, text: string): boolean {
  try {
    return readText(digestPath(fleetRoot)) === sha256(text);
  } catch {
    return false;
  }
}

/** The ledger whose text `read` gives. Text that is no ledger throws `bad_ledger`. */
export async function checkLedger(
  fleetRoot: string,
  name: string,
  read: () => string | undefined,
): Promise<Ledger | undefined> {
  try {
    const text = read();
    if (text === undefined) return undefined;
    if (wasLastSaved(fleetRoot, text)) return JSON.parse(text);
    const { ledgerSchema } = await import("@watchbill/shared/schemas/ledger");
    return validate(ledgerSchema, parseJson(text, name), name);
  } catch (error) {
    if (codeOf(error)?.startsWith("E")) throw error;
    throw new WatchbillError("bad_ledger", `corrupt ledger: ${messageOf(error)}`, {
      exitCode: EXIT.usage,
      hint: "Repair it, or begin again with `prepare-sitting new-sitting` and read a fresh brief.",
    });
  }
}
