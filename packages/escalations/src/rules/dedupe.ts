// When many agents hit one outage, their filings fold into the first.
import type { Escalation, Headline } from "@watchbill/shared/schemas/escalation";
import { higherSeverity } from "@watchbill/shared/severity";
import { caseFold } from "@watchbill/shared/text";
import { formatTimestamp, parseTimestamp, SECOND } from "@watchbill/shared/time";
import { isPaging } from "./filing.ts";
import { oldestFirst } from "./order.ts";
import type { Changes, Draft } from "./record.ts";

const WINDOW = 600 * SECOND;

/** The first three words. Punctuation is deleted, so `db-pool` is one word. */
export function dedupeKey(summary: string): string {
  const bare = caseFold(summary.replace(/ \[downgraded:\w+\]$/, "")).replace(/[^\p{L}\p{N}_\s]/gu, "");
  return bare.trim().split(/\s+/, 3).join(" ");
}

export function mayFold(draft: Draft): boolean {
  if (draft.status === "resolved" || isPaging(draft.severity)) return false;
  if (draft.dedupe_fingerprint) return true;
  return draft.category === "infra_issue" && dedupeKey(draft.summary) !== "";
}

/** The pending records that a draft repeats, oldest first. */
export function possibleParents(draft: Draft, pending: readonly Headline[], now: number): Headline[] {
  const key = dedupeKey(draft.summary);
  const repeats = (record: Headline): boolean =>
    draft.dedupe_fingerprint
      ? record.dedupe_fingerprint === draft.dedupe_fingerprint
      : Math.abs(now - (parseTimestamp(record.timestamp) ?? 0)) <= WINDOW &&
        dedupeKey(record.summary) === key;
  return oldestFirst(
    pending.filter(
      (record) => record.category === draft.category && record.level === draft.level && repeats(record),
    ),
  );
}

export function withChild(parent: Escalation, childId: string, severity: string, now: number): Changes {
  return {
    dedupe_children: [...parent.dedupe_children, childId],
    dedupe_count: parent.dedupe_count + 1,
    severity: higherSeverity(parent.severity, severity),
    updated_at: formatTimestamp(now),
  };
}
