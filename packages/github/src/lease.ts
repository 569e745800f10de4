// A work item is claimed by a comment that other programs read and write too.

import { HOUR, MINUTE, parseTimestamp } from "@watchbill/shared/time";
import * as z from "zod/mini";
import { type Comment, isInsider } from "./shapes.ts";

export const MAX_LEASE_HOURS = 168;
const MAX_CLOCK_LEAD = 5 * MINUTE;
const OPENING = "<!-- work-item-lease v1 ";
const CLOSING = " -->";

const recordShape = z.looseObject({
  schema_version: z.optional(z.string()),
  holder: z.string(),
  acquired_at: z.string(),
  renewed_at: z.string(),
  ttl_hours: z.number(),
  ttl_minutes: z.nullish(z.number()),
  session_id: z.nullish(z.string()),
  superseded_at: z.nullish(z.string()),
});

export type LeaseRecord = z.output<typeof recordShape>;

export interface Lease {
  /** The comment's id. */
  id: number;
  record: LeaseRecord;
  /** Whatever follows the marker. */
  footer: string;
}

/** Whether a comment has the form of a lease, whoever wrote it. */
export function looksLikeLease(comment: Comment): boolean {
  return comment.body.startsWith(OPENING);
}

/** The lease in a comment. An outsider's, or one that does not parse, is none. */
export function parseLease(comment: Comment): Lease | undefined {
  const end = comment.body.indexOf(CLOSING);
  if (!looksLikeLease(comment) || !isInsider(comment) || end === -1) return undefined;
  try {
    const record = recordShape.parse(JSON.parse(comment.body.slice(OPENING.length, end)));
    return { id: comment.id, record, footer: comment.body.slice(end + CLOSING.length) };
  } catch {
    return undefined;
  }
}

export function formatLease({ record, footer }: Omit<Lease, "id">): string {
  // Escaped, a `>` in a value cannot end the marker early.
  return OPENING + JSON.stringify(record).replaceAll(">", "\\u003e") + CLOSING + footer;
}

/** Lowest id first. */
export function leasesIn(comments: readonly Comment[]): Lease[] {
  return comments.flatMap((comment) => parseLease(comment) ?? []).sort((left, right) => left.id - right.id);
}

/** A term or a renewal time that would hold an item for ever is not believed. */
export function isLive({ record }: Lease, now: number): boolean {
  const renewed = parseTimestamp(record.renewed_at);
  const term = record.ttl_hours * HOUR + (record.ttl_minutes ?? 0) * MINUTE;
  if (record.superseded_at || renewed === undefined) return false;
  return term <= MAX_LEASE_HOURS * HOUR && renewed <= now + MAX_CLOCK_LEAD && now < renewed + term;
}

/** The lease that holds the item: the earliest live one. */
export function holdingLease(comments: readonly Comment[], now: number): Lease | undefined {
  return leasesIn(comments).find((lease) => isLive(lease, now));
}

/** The newest lease that has not been ended, even if it has expired. */
export function activeLease(comments: readonly Comment[]): Lease | undefined {
  return leasesIn(comments).findLast((lease) => !lease.record.superseded_at);
}
