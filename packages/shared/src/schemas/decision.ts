import * as z from "zod/mini";
import { timestamp } from "./timestamp.ts";

/** A queue stamp meaning "we looked, and could not tell". An empty stamp means nobody said. */
export const UNKNOWN_QUEUE = "<unknown>";

export const CLOSED_STATES = ["answered", "dropped"] as const;
export type ClosedState = (typeof CLOSED_STATES)[number];

const isText = (value: unknown): value is string => typeof value === "string";

/** A question parked for a person. The fields are in the order in which they are stored. */
export const decisionSchema = z.lazy(() => {
  // Other writers check no types, and a question must stay visible whatever they stored beside it.
  const required = z.pipe(
    z.unknown().check(z.refine((value) => value !== undefined, "missing")),
    z.transform((value) => (value === null || isText(value) ? (value ?? "") : JSON.stringify(value))),
  );
  // Not z.catch, which words an error for every absent field before it gives the default.
  const text = z.transform((value) => (isText(value) ? value : ""));
  const reference = z.transform((value) => (isText(value) || typeof value === "number" ? `${value}` : null));

  const auditOutcomeSchema = z.lazy(() =>
    z.looseObject({
      verdict: z.enum(["ok", "wrong"]),
      note: text,
      audited_at: timestamp(),
      policy_class: z.string().check(z.minLength(1)),
      closed_at: text,
    }),
  );

  return z.object({
    id: required,
    project: required,
    text: required,
    filed_at: required,
    session_id: reference,
    task_id: reference,
    escalation_id: reference,
    options: z.transform((value) => (Array.isArray(value) && value.every(isText) ? value : null)),
    manual_boost: z.transform((value) => (Number.isFinite(value) ? Number(value) : 0)),
    /** Any state but `open` counts as closed. */
    state: z.transform((value) => (isText(value) ? value : "open")),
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
});

export type Decision = z.output<typeof decisionSchema>;
