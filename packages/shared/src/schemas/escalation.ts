import * as z from "zod/mini";
import { isJsonObject, type JsonObject } from "../json.ts";
import { formatTimestamp } from "../time.ts";

export const STATUSES = ["pending", "resolved", "dismissed"] as const;

export const ACTIONS = ["resume", "restart", "park", "abandon", "close_only"] as const;
export type Action = (typeof ACTIONS)[number];

export const RESOLUTION_CLASSES = [
  "benign",
  "actionable",
  "moot-terminal-subject",
  "stale-strand",
  "addressed",
  "observation-consumed",
  "converted",
  "status-info",
  "note-to-file",
] as const;

// Other writers check no types, and a question must stay visible whatever they stored beside it. So each
// field reads any value as the nearest one of its own type, and an absent or null value as its default.
const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
const asCount = (value: unknown): number => Math.trunc(Number(value)) || 0;
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

function field<T>(read: (value: unknown) => T, fallback: () => T): z.ZodMiniType<T> {
  return z.transform((value) => (value === undefined || value === null ? fallback() : read(value)));
}

const required = z.pipe(
  z.unknown().check(z.refine((value) => value !== undefined, "missing")),
  z.transform(asText),
);
const text = field(asText, () => "");
const textOrNull = field<string | null>(asText, () => null);
const count = field(asCount, () => 0);
const flag = field(Boolean, () => false);
const texts = field<string[]>((value) => asList(value).map(asText), Array);
const objects = field<JsonObject[]>((value) => asList(value).filter(isJsonObject), Array);
const opaque = z._default(z.unknown(), null);

/** An agent's call for help. Fields that it does not name are kept. */
export const escalationSchema = z.looseObject({
  id: required,
  task_id: required,
  agent_role: required,
  severity: required,
  category: required,
  summary: required,
  detail: text,
  suggested_action: text,
  timestamp: field(asText, () => formatTimestamp(Date.now())),
  status: field(asText, () => "pending"),
  resolution: textOrNull,
  worktree: textOrNull,
  workflow_state: textOrNull,
  /** 0 is for the task's steward, 1 for an automatic watcher and 2 for a person. */
  level: count,
  resolved_at: textOrNull,
  resolved_by: textOrNull,
  resolution_turns: field<number | null>(asCount, () => null),
  resolution_action: textOrNull,
  resolution_class: textOrNull,
  granted_files: texts,
  recut: flag,
  note_to_file: flag,
  updated_at: textOrNull,
  evidence: objects,
  options: texts,

  dedupe_count: count,
  dedupe_children: texts,
  dedupe_children_truncated: count,
  dedupe_fingerprint: textOrNull,
  refiles_suppressed: count,

  members: texts,
  member_folded_at: field<JsonObject>((value) => (isJsonObject(value) ? value : {}), Object),
  root_cause: text,
  root_cause_variants: texts,
  root_cause_variants_truncated: count,

  triaged_at: textOrNull,
  triaged_by: textOrNull,
  triage_note: text,
  pin_declared_by: texts,
  pin_declared_reason: text,
  amendments: objects,
  amendments_truncated: count,
  amendments_chars_elided: count,
  late_resolutions: objects,
  late_resolutions_truncated: count,
  late_resolutions_chars_elided: count,

  filing_claimant_run_id: textOrNull,
  citation_sha: textOrNull,
  project_id: textOrNull,
  policy_class: textOrNull,
  claimed_at: textOrNull,
  claimed_by: textOrNull,
  train_state: opaque,
  index_health: opaque,
  delivered_check_owner: opaque,
  ewa_rate_trip: opaque,
  park_stop_trip: opaque,
  cancel_children: opaque,
  children: opaque,
  superseded_by: opaque,
});

export type Escalation = z.output<typeof escalationSchema>;

/** The short fields alone. A scan that needs no others has far less to check and to hold in memory. */
export const headlineSchema = z.object(
  z.pick(escalationSchema, {
    id: true,
    task_id: true,
    agent_role: true,
    category: true,
    severity: true,
    level: true,
    status: true,
    summary: true,
    suggested_action: true,
    timestamp: true,
    triaged_at: true,
    triaged_by: true,
    triage_note: true,
    updated_at: true,
    root_cause: true,
    members: true,
    pin_declared_by: true,
    policy_class: true,
    claimed_at: true,
    claimed_by: true,
    resolution_action: true,
    dedupe_fingerprint: true,
  }).shape,
);

export type Headline = z.output<typeof headlineSchema>;

/** What a history keeps of a closed record. */
export const closedHeadlineSchema = z.object(
  z.pick(escalationSchema, {
    id: true,
    task_id: true,
    agent_role: true,
    category: true,
    severity: true,
    level: true,
    status: true,
    summary: true,
    options: true,
    timestamp: true,
    resolution: true,
    resolved_at: true,
    resolved_by: true,
  }).shape,
);

export type ClosedHeadline = z.output<typeof closedHeadlineSchema>;

export const statusSchema = z.object({ status: escalationSchema.shape.status });

export function isPending(record: Pick<Escalation, "status">): boolean {
  return record.status === "pending";
}

/** A status that we do not know is neither pending nor closed. */
export function isClosed(record: Pick<Escalation, "status">): boolean {
  return record.status === "resolved" || record.status === "dismissed";
}
