// How often a watcher's shadow rulings matched what a person then decided.
import { resolverTier } from "./resolvers.ts";
import { type Escalation, isPending } from "./schemas/escalation.ts";
import {
  COMPARABLE_ACTIONS,
  SHADOW_MARKER,
  type ShadowRuling,
  shadowRulingSchema,
} from "./schemas/shadow-ruling.ts";
import { compareText } from "./text.ts";
import { formatTimestamp, isWithin, type Window } from "./time.ts";

/** A class may be ruled unattended once it agrees this often, over this many comparable rulings. */
export const ADOPTION = { percent: 95, sample: 10 } as const;

type Score = "agreed" | "diverged" | "not_comparable" | "non_human_resolver";
type Exclusion = "gated_stamps" | "self_resolved" | "rejected_stamps" | "unresolved_lifetime";

export interface ClassCount extends Record<Score, number> {
  class: string;
  total: number;
  comparable: number;
  /** A fraction, or null where nothing was comparable. */
  agreement_rate: number | null;
  meets_threshold: boolean;
}

export interface ShadowCount extends Record<Exclusion, number> {
  since: string;
  until: string;
  /** Sorted by name. */
  classes: ClassCount[];
  resolver_tiers: Record<string, number>;
}

/** Whether a record carries a marker, valid or not. Give it to a scan, so that only these are kept. */
export function isShadowStamped(record: Escalation): boolean {
  return lastMarker(record) !== undefined;
}

/** `records` holds each id once, archive included. The window applies to `resolved_at`. */
export function countShadowRulings(records: readonly Escalation[], window: Window): ShadowCount {
  const excluded = { gated_stamps: 0, self_resolved: 0, rejected_stamps: 0, unresolved_lifetime: 0 };
  const tiers: Record<string, number> = {};
  const scores = new Map<string, Score[]>();
  for (const record of records.filter(isShadowStamped)) {
    const ruling = admit(record, window);
    if (typeof ruling === "string") excluded[ruling]++;
    if (typeof ruling !== "object") continue;
    const tier = resolverTier(record.resolved_by);
    tiers[tier] = (tiers[tier] ?? 0) + 1;
    const earlier = scores.get(ruling.class) ?? [];
    earlier.push(tier === "human" ? compare(ruling, record) : "non_human_resolver");
    scores.set(ruling.class, earlier);
  }
  return {
    since: formatTimestamp(window.since),
    until: formatTimestamp(window.until),
    classes: [...scores]
      .sort(([left], [right]) => compareText(left, right))
      .map(([name, all]) => tally(name, all)),
    ...excluded,
    resolver_tiers: tiers,
  };
}

/** `95.0%`, or `n/a`. */
export function formatRate(rate: number | null): string {
  return rate === null ? "n/a" : `${(rate * 100).toFixed(1)}%`;
}

/** The ruling to score, or why it is kept out of every rate. Undefined outside the window. */
function admit(record: Escalation, window: Window): ShadowRuling | Exclusion | undefined {
  if (isPending(record)) return "unresolved_lifetime";
  if (!isWithin(window, record.resolved_at)) return undefined;
  const ruling = parseRuling(lastMarker(record) ?? "");
  if (ruling === undefined) return "rejected_stamps";
  if (isAlwaysForAPerson(record)) return "gated_stamps";
  // A watcher that closes what it stamped would only be agreeing with itself.
  if (record.triaged_by !== null && record.triaged_by === record.resolved_by) return "self_resolved";
  return ruling;
}

// A later line supersedes an earlier one, even if only the earlier one is valid.
function lastMarker({ triage_note: note }: Escalation): string | undefined {
  return note
    .split(/\r\n?|\n/)
    .findLast((line) => line.startsWith(SHADOW_MARKER))
    ?.slice(SHADOW_MARKER.length);
}

function parseRuling(json: string): ShadowRuling | undefined {
  try {
    return shadowRulingSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

function isAlwaysForAPerson({ category, agent_role: role }: Escalation): boolean {
  const categories = ["milestone_gate", "milestone_check_failed", "curator_adjudication_missing"];
  return categories.includes(category) || role === "orchestrator-deterministic";
}

function compare(
  { proposed_action: proposed }: ShadowRuling,
  { resolution_action: taken }: Escalation,
): Score {
  if (taken === null || !COMPARABLE_ACTIONS.some((action) => action === proposed)) return "not_comparable";
  return proposed === taken ? "agreed" : "diverged";
}

function tally(name: string, scores: readonly Score[]): ClassCount {
  const counts = { agreed: 0, diverged: 0, not_comparable: 0, non_human_resolver: 0 };
  for (const score of scores) counts[score]++;
  const comparable = counts.agreed + counts.diverged;
  return {
    class: name,
    ...counts,
    total: scores.length,
    comparable,
    agreement_rate: comparable === 0 ? null : counts.agreed / comparable,
    meets_threshold: comparable >= ADOPTION.sample && counts.agreed * 100 >= comparable * ADOPTION.percent,
  };
}
