import * as z from "zod/mini";
import { parseTimestamp } from "../time.ts";

/** A queue stamp meaning "we looked, and could not tell". An empty stamp means nobody said. */
export const UNKNOWN_QUEUE = "<unknown>";

export const CLOSED_STATES = ["answered", "dropped"] as const;
export type ClosedState = (typeof CLOSED_STATES)[number];

// Other writers check no types, and a question must stay visible whatever they stored beside it.
const required = z.pipe(
  z.unknown().check(z.refine((value) => value !== undefined, "missing")),
  z.transform((value) =>
    value === null || typeof value === "string" ? (value ?? "") : JSON.stringify(value),
  ),
);
const text = z.catch(z.string(), "");
const reference = z.catch(z.nullable(z.pipe(z.union([z.string(), z.number()]), z.transform(String))), null);

const auditOutcomeSchema = z.looseObject({
  verdict: z.enum(["ok", "wrong"]),
  note: text,
  audited_at: z
    .string()
    .check(z.refine((time) => parseTimestamp(time) !== undefined, "not an ISO 8601 time")),
  policy_class: z.string().check(z.minLength(1)),
  closed_at: text,
});

/** A question parked for a person. The fields are in the order in which they are stored. */
export const decisionSchema = z.object({
  id: required,
  project: required,
  text: required,
  filed_at: required,
  session_id: reference,
  task_id: reference,
  escalation_id: reference,
  options: z.catch(z.nullable(z.array(z.string())), null),
  manual_boost: z.catch(z.number(), 0),
  /** Any state but `open` counts as closed. */
  state: z.catch(z.string(), "open"),
  severity: text,
  escalations_dir: text,
  closing_evidence: text,
  closed_at: text,
  record_slug: text,
  audit_outcomes: z.pipe(
    z.nullish(z.array(auditOutcomeSchema)),
    z.transform((outcomes) => outcomes ?? []),
  ),
});

export type Decision = z.output<typeof decisionSchema>;
export type AuditOutcome = z.output<typeof auditOutcomeSchema>;
