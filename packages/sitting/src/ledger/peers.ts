// The operator reads numbers both in the nightly page and in a session's briefs. So that a number
// means one item in both, each of those ledgers looks at the others before it gives one out.
import { basename, dirname, join } from "node:path";
import { listFolder } from "@watchbill/shared/files";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { parseTimestamp } from "@watchbill/shared/time";
import { keyText } from "../keys.ts";
import { ledgerPath, readLedger } from "./store.ts";

const NIGHTLY = "ledger-nightly.json";

export function readPeers(path: string, ledger: Ledger, projectRoots: readonly string[]): Ledger[] {
  const paths = new Set([...neighbours(path, projectRoots), ledger.seed ?? path]);
  paths.delete(path);
  return [...paths].flatMap((peer) => {
    try {
      return readLedger(peer) ?? [];
    } catch {
      // Nobody can be reading numbers from a ledger that does not open.
      return [];
    }
  });
}

function neighbours(path: string, projectRoots: readonly string[]): string[] {
  const folder = dirname(path);
  if (path === ledgerPath()) return projectRoots.map((root) => join(root, "data", "sitting", NIGHTLY));
  if (basename(path) !== NIGHTLY) return [join(folder, NIGHTLY)];
  const sessions = listFolder(folder).filter((name) => /^ledger-.*\.json$/.test(name));
  return [ledgerPath(), ...sessions.map((name) => join(folder, name))];
}

/** Another open item that a peer gave this entry's number to, since we last showed ours. */
export function rivalFor(entry: LedgerEntry, peers: readonly Ledger[]): LedgerEntry | undefined {
  const shownAt = parseTimestamp(entry.shown?.at) ?? Number.NEGATIVE_INFINITY;
  return peers
    .map((peer) => peer.entries.find(({ number }) => number === entry.number))
    .find(
      (rival) =>
        rival !== undefined &&
        rival.state !== "done" &&
        keyText(rival.key) !== keyText(entry.key) &&
        (parseTimestamp(rival.first_presented_at) ?? 0) > shownAt,
    );
}
