// The nightly preparer runs with nobody watching, so its environment limits what it may ask of us.
import { dirname } from "node:path";
import { canonicalPath } from "@watchbill/shared/files";

const CONFINEMENT = "SITTING_NIGHTLY_CONFINED";

export function isConfined(): boolean {
  return process.env[CONFINEMENT] !== undefined && process.env[CONFINEMENT] !== "";
}

/** Why a call is not allowed under confinement, or undefined if it is. */
export function confinementRefusal(
  verb: string,
  options: Readonly<Record<string, unknown>>,
): string | undefined {
  if (!isConfined()) return undefined;
  if (verb !== "brief" && verb !== "record") return `only brief and record may run, not ${verb}`;
  if (options.ledger !== undefined) return "--ledger is not allowed";
  if (options.applyCloses) return "--apply-closes is not allowed";
  if (options.preparation !== undefined) return "--preparation is not allowed";
  if (verb === "brief") return undefined;
  const inbox = canonicalPath(process.env[CONFINEMENT] ?? "");
  const from = canonicalPath(String(options.from));
  const isInInbox = dirname(from) === inbox && from.endsWith(".json");
  return isInInbox ? undefined : `--from may name only a .json file in ${inbox} itself`;
}
