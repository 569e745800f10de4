// Other ledgers, such as the nightly page's, whose numbers a person may have in mind.
import { indexBy } from "@watchbill/shared/index-by";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { keyText } from "@watchbill/shared/schemas/preparation";
import { DAY, parseTimestamp } from "@watchbill/shared/time";
import type { PeerLedger } from "@watchbill/storage";

/** Each item's number among the peers, unless one of them gives that number to another item. */
export function agreedNumbers(peers: readonly Ledger[]): Map<string, number> {
  const entries = peers
    .flatMap((peer) => peer.entries)
    .map(({ key, number }) => [keyText(key), number] as const);
  const byNumber = indexBy(entries, ([, number]) => [`${number}`]);
  return new Map(
    entries.filter(([key, number]) => byNumber.get(`${number}`)?.every(([other]) => other === key)),
  );
}

/**
 * What else a person may mean by this entry's number, in words. Another program, or a brief at the same
 * instant as ours, can have given it to another item. A later brief of ours does not settle that, since
 * the nightly page is still there to read; only being asked back does.
 */
export function otherMeaning(
  entry: LedgerEntry,
  { path, entries, started_at }: PeerLedger,
  now: number,
): string | undefined {
  const recently = Math.min(now - DAY, timeOf(entry.shown?.at ?? entry.first_presented_at));
  const other = entries.find(({ number }) => number === entry.number);
  if (other === undefined || other.shown === null || keyText(other.key) === keyText(entry.key))
    return undefined;
  const shownAt = other.shown
    ? timeOf(other.shown.at)
    : Math.max(timeOf(other.first_presented_at), timeOf(started_at));
  if (shownAt > timeOf(entry.doubted_at) && (path.endsWith("/ledger-nightly.json") || shownAt > recently)) {
    return `${other.key.at(-1)}${other.title ? ` (${other.title})` : ""} in ${path}`;
  }
  return undefined;
}

function timeOf(text: string | undefined): number {
  return parseTimestamp(text) ?? Number.NEGATIVE_INFINITY;
}
