import { dirname, join } from "node:path";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { DAY, parseTimestamp } from "@watchbill/shared/time";
import { keyText } from "../keys.ts";
import { isNightly, ledgerPath, ledgersIn, readLedger } from "./store.ts";

export interface Peer extends Ledger {
  path: string;
}

export function readPeers(path: string, ledger: Ledger, projectRoots: readonly string[]): Peer[] {
  const folders = new Set([dirname(path), ...projectRoots.map((root) => join(root, "data", "sitting"))]);
  const neighbours = [...folders].flatMap((folder) => orNone(() => ledgersIn(folder)));
  const paths = new Set([ledgerPath(), ledger.seed ?? path, ...neighbours]);
  paths.delete(path);
  return [...paths].flatMap((peer) =>
    orNone(() => [readLedger(peer) ?? []].flat().map((found) => ({ ...found, path: peer }))),
  );
}

// Nobody can be reading numbers from a ledger that does not open.
function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/**
 * What else the operator may mean by this entry's number, in words. Another program, or a brief at the
 * same instant as ours, can have given it to another item. A later brief of ours does not settle that,
 * since the nightly page is still there to read; only being asked back does.
 */
export function rivalFor(entry: LedgerEntry, peers: readonly Peer[], now: number): string | undefined {
  const recently = Math.min(now - DAY, timeOf(entry.shown?.at ?? entry.first_presented_at));
  for (const { path, entries, started_at } of peers) {
    const rival = entries.find(({ number }) => number === entry.number);
    if (rival === undefined || rival.shown === null || keyText(rival.key) === keyText(entry.key)) continue;
    const shownAt = rival.shown
      ? timeOf(rival.shown.at)
      : Math.max(timeOf(rival.first_presented_at), timeOf(started_at));
    if (shownAt > timeOf(entry.doubted_at) && (isNightly(path) || shownAt > recently)) {
      return `${rival.key.at(-1)}${rival.title ? ` (${rival.title})` : ""} in ${path}`;
    }
  }
  return undefined;
}

function timeOf(text: string | undefined): number {
  return parseTimestamp(text) ?? Number.NEGATIVE_INFINITY;
}
