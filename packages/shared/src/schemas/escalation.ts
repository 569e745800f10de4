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

type Reader = (value: unknown) => unknown;
type Read<Fields extends Record<string, Reader>> = {
  -readonly [Name in keyof Fields]: ReturnType<Fields[Name]>;
};

function field<T>(read: (value: unknown) => T, fallback: () => T): (value: unknown) => T {
  return (value) => (value === undefined || value === null ? fallback() : read(value));
}

const required = (value: unknown): string => asText(value);
const text = field(asText, () => "");
const textOrNull = field<string | null>(asText, () => null);
const count = field(asCount, () => 0);
const flag = field(Boolean, () => false);
const texts = field<string[]>((value) => asList(value).map(asText), Array);
const objects = field<JsonObject[]>((value) => asList(value).filter(isJsonObject), Array);
const opaque = (value: unknown): unknown => value ?? null;

const FIELDS = {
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
};

type Fields = typeof FIELDS;

/** Most fields of a record are of these kinds, and hold their defaults. */
const SCALARS: Reader[] = [text, textOrNull, count, flag, opaque];
const NOTHING = Symbol();

// One loop over the fields, since a schema for each made reading a queue a fifth slower.
function schemaOf<Name extends keyof Fields>(
  names: readonly Name[],
  { keepsOthers = false } = {},
): z.ZodMiniType<Read<Pick<Fields, Name>>> {
  const blank = Object.fromEntries(names.map((name) => [name, null]));
  const readers = names.map((name) => {
    const read: Reader = FIELDS[name];
    return { name, read, unset: SCALARS.includes(read) ? read(null) : NOTHING };
  });
  return z.transform((stored, { issues }) => {
    if (!isJsonObject(stored)) {
      issues.push({ code: "invalid_type", expected: "object", input: stored });
      return z.NEVER;
    }
    // Copying one object is several times as quick as merging two, and a stored record has every field.
    const isWhole = keepsOthers && Object.keys(stored).length >= names.length;
    const record: JsonObject = isWhole ? { ...stored } : keepsOthers ? { ...blank, ...stored } : { ...blank };
    for (const { name, read, unset } of readers) {
      const value = stored[name];
      if (value === unset && keepsOthers) continue;
      if (value === undefined && read === required) {
        issues.push({ code: "custom", message: "missing", path: [name], input: value });
      }
      const typed = read(value);
      if (typed !== value || !keepsOthers) record[name] = typed;
    }
    return record as Read<Pick<Fields, Name>>;
  });
}

/** An agent's call for help. Fields that it does not name are kept. */
export type Escalation = Read<Fields> & JsonObject;

export const escalationSchema: z.ZodMiniType<Escalation> = schemaOf(Object.keys(FIELDS) as (keyof Fields)[], {
  keepsOthers: true,
});

/** The short fields alone. A scan that needs no others has far less to check and to hold in memory. */
export const headlineSchema = schemaOf([
  "id",
  "task_id",
  "agent_role",
  "category",
  "severity",
  "level",
  "status",
  "summary",
  "suggested_action",
  "timestamp",
  "triaged_at",
  "triaged_by",
  "triage_note",
  "updated_at",
  "root_cause",
  "members",
  "pin_declared_by",
  "policy_class",
  "claimed_at",
  "claimed_by",
  "resolution_action",
  "dedupe_fingerprint",
]);

export type Headline = z.output<typeof headlineSchema>;

/** What a history keeps of a closed record. */
export const closedHeadlineSchema = schemaOf([
  "id",
  "task_id",
  "agent_role",
  "category",
  "severity",
  "level",
  "status",
  "summary",
  "options",
  "timestamp",
  "resolution",
  "resolved_at",
  "resolved_by",
]);

export type ClosedHeadline = z.output<typeof closedHeadlineSchema>;

export const statusSchema = schemaOf(["status"]);

export function isPending(record: Pick<Escalation, "status">): boolean {
  return record.status === "pending";
}

/** A status that we do not know is neither pending nor closed. */
export function isClosed(record: Pick<Escalation, "status">): boolean {
  return record.status === "resolved" || record.status === "dismissed";
}
