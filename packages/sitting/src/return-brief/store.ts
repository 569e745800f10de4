import { dirname, join } from "node:path";
import { continueSitting } from "@watchbill/questions/ledger/begin";
import type { Shortfall } from "@watchbill/questions/model";
import { UsageError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, isDirectory, replaceFile } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { findProjectRoot } from "@watchbill/shared/project/root";
import type { Context } from "@watchbill/storage";

export interface Destinations {
  output?: string;
  ledgerOut?: string;
}

/**
 * A project that keeps a `data/sitting/` gets both files. Anywhere else the brief goes to the fleet root
 * and has no ledger of its own, so its numbers are the current ledger's.
 */
export function findDestinations(
  given: Destinations,
  namedRoots: readonly string[] = [],
): Destinations & { output: string } {
  const data = [undefined, ...namedRoots]
    .map((root) => join(findProjectRoot(root), "data"))
    .find((folder) => isDirectory(join(folder, "sitting")));
  const output = canonicalPath(given.output ?? join(data ?? join(fleetRoot(), "sitting"), "return-brief.md"));
  const nightly = given.ledgerOut ?? (data && join(data, "sitting", "ledger-nightly.json"));
  const ledgerOut = nightly && canonicalPath(nightly);
  const folder = [output, ledgerOut].find((path) => path !== undefined && (path === "" || isDirectory(path)));
  if (folder !== undefined)
    throw new UsageError(`expected a file to write, not the folder ${JSON.stringify(folder)}`);
  if (output === ledgerOut) throw new UsageError("--output and --ledger-out name the same file");
  return { output, ledgerOut };
}

/** Carries last night's numbers into tonight's sitting. A corrupt ledger costs only those numbers. */
export async function beginNight(context: Context, path: string, now: number): Promise<Shortfall[]> {
  const { fault } = await continueSitting(context, path, now);
  if (fault === undefined) return [];
  return [{ source: "nightly_ledger", path, reason: `${fault}; the numbering starts again` }];
}

export function saveReturnBrief(path: string, text: string): void {
  ensureFolder(dirname(path));
  replaceFile(path, text, { maxBytes: Number.POSITIVE_INFINITY });
}
