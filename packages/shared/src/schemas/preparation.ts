import * as z from "zod/mini";
import { parseTimestamp } from "../time.ts";
import { ACTIONS, type Action } from "./escalation.ts";
import { timestamp } from "./timestamp.ts";

/** An answer can ask of its task whatever a close can. */
export const ANSWER_ACTIONS: typeof ACTIONS = ACTIONS;
export type AnswerAction = Action;

/** Stands for an empty ramification, which other readers of the store would refuse. */
export const NO_RAMIFICATION = "Not stated.";

// Most calls read no preparation, so no schema here is built before its first use.
type Text = z.ZodMiniString<string>;
const text = (): Text => z.string().check(z.refine((value) => value.trim() !== "", "is blank"));
const taskId = (): Text =>
  z.string().check(z.regex(/^\d+(\.\d+)*$/, "expected a task id, such as 14 or 14.2"));
const escalationId = (): Text =>
  z.string().check(z.regex(/^esc-[\w-]+-\d+$/, "expected an id such as esc-12-1"));

export const itemKeySchema = z.lazy(() =>
  z.union(
    [z.tuple([z.literal("esc"), text(), text()]), z.tuple([z.literal("decision"), text()])],
    'expected ["esc", queue, id] or ["decision", id]',
  ),
);

const QUOTED = /`[^`]*`|"[^"]*"|“[^“”]*”/g;
const isOneSentence = (question: string): boolean =>
  (question.replace(QUOTED, "_").match(/[.?](?=\s|$)/g) ?? []).length <= 1;

export const standingSchema = z.lazy(() =>
  z.strictObject({
    kind: z.enum(["pin", "hold", "leo_owned", "owned"]),
    owner: text(),
    release: z.union(
      [
        z.strictObject({
          task_status_is: z.strictObject({
            task_id: taskId(),
            statuses: z.array(text()).check(z.minLength(1)),
          }),
        }),
        z.strictObject({ escalation_closed: escalationId() }),
        z.strictObject({ manual: text() }),
      ],
      "expected exactly one of task_status_is, escalation_closed and manual",
    ),
    evidence: text(),
  }),
);

const fieldsSchema = z.lazy(() => {
  const factSchema = z
    .strictObject({
      held: z.nullable(z.boolean()),
      evidence: z.string(),
      source_kind: z.prefault(z.string(), ""),
    })
    .check(
      z.refine((fact) => fact.held !== true || fact.evidence.trim() !== "", "a held fact needs evidence"),
    );
  const fact = z.prefault(factSchema, { held: null, evidence: "" });

  return z.strictObject({
    item: itemKeySchema,
    question: text().check(z.refine(isOneSentence, "must be one sentence")),
    options: z.array(
      z.strictObject({
        label: text(),
        text: text(),
        ramification: text(),
        action: z.optional(z.enum(ANSWER_ACTIONS)),
      }),
    ),
    recommendation: z.union(
      [z.strictObject({ option: text(), evidence_chain: text() }), z.strictObject({ no_lean: text() })],
      "expected {option, evidence_chain} or {no_lean}, with no blank text",
    ),
    on_apply: z.string(),
    cites: z.prefault(
      z.strictObject({
        escalations: z.prefault(z.array(escalationId()), []),
        tasks: z.prefault(z.array(taskId()), []),
      }),
      {},
    ),
    gate_facts: z.prefault(
      z.strictObject({
        ruling: fact,
        names_this_record: fact,
        executed: fact,
        session_terminated: fact,
        /** Null means that nobody looked. */
        pins_recovery: z.prefault(z.nullable(z.array(z.string())), null),
      }),
      {},
    ),
    standing: z.prefault(z.nullable(standingSchema), null),
    prepared_at: timestamp(),
    prepared_by: text(),
  });
});

/** What an agent found out about one item, so that a person can decide it without looking further. */
export type Preparation = z.output<typeof fieldsSchema>;
export type ItemKey = Preparation["item"];
export type GateFacts = Preparation["gate_facts"];
export type Standing = z.output<typeof standingSchema>;

const rule = (
  field: string,
  error: string,
  holds: (value: Preparation) => boolean,
): z.core.$ZodCheck<Preparation> => z.refine(holds, { error, path: [field] });

export const preparationSchema = z.lazy(() =>
  fieldsSchema.check(
    rule(
      "options",
      "may be empty only with a standing",
      (it) => it.options.length > 0 || it.standing !== null,
    ),
    rule(
      "on_apply",
      "may be blank only with a standing",
      (it) => it.on_apply.trim() !== "" || it.standing !== null,
    ),
    rule(
      "options",
      "labels must differ",
      ({ options }) => new Set(options.map(({ label }) => label.trim())).size === options.length,
    ),
    rule(
      "recommendation",
      "names no option's label",
      ({ options, recommendation }) =>
        "no_lean" in recommendation || options.some(({ label }) => label === recommendation.option),
    ),
  ),
);

export const preparationStoreSchema = z.lazy(() =>
  z.strictObject({ preparations: z.array(preparationSchema) }),
);

/** An item's key as text, for maps and for sorting. */
export function keyText(key: readonly string[]): string {
  return JSON.stringify(key);
}

const madeAt = ({ prepared_at }: Preparation): number => parseTimestamp(prepared_at) ?? 0;

/** Undefined if there is none. */
export function lastPreparedAt(preparations: readonly Preparation[]): number | undefined {
  return preparations.length > 0
    ? preparations.reduce((last, one) => Math.max(last, madeAt(one)), 0)
    : undefined;
}

/** One preparation for each item: the last, unless an earlier one was prepared later. */
export function newestByKey(preparations: readonly Preparation[]): Map<string, Preparation> {
  const newest = new Map<string, Preparation>();
  for (const preparation of preparations) {
    const key = keyText(preparation.item);
    const kept = newest.get(key);
    if (kept === undefined || madeAt(preparation) >= madeAt(kept)) newest.set(key, preparation);
  }
  return newest;
}
