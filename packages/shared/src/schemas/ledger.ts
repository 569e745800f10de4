import * as z from "zod/mini";
import { choiceSchema } from "./answer.ts";
import { ANSWER_ACTIONS, preparationSchema, standingSchema } from "./preparation.ts";
import { timestamp } from "./timestamp.ts";

/** `z.optional` looks into its schema at once, which would build a lazy one. */
const unbuiltUntilPresent = <Value>(schema: z.ZodMiniType<Value>): z.ZodMiniType<Value> =>
  z.pipe(z.unknown(), schema);

const timeSchema = timestamp();
const reference = z.nullable(z.string());

/** An answer, with all that is needed to carry it out after its item has left the brief. */
const rulingSchema = z.looseObject({
  /** A `carve_out` is no answer of the operator's, but a close that passed all six gates. */
  kind: z.enum(["option", "text", "dismiss", "carve_out"]),
  /** Empty unless an option was chosen. Several are joined by commas. */
  label: z.string(),
  text: z.string(),
  /** Only where several options were chosen. */
  choices: z.optional(z.array(choiceSchema)),
  /** Who answered, and by which surface. */
  by: z._default(z.string(), ""),
  surface: z._default(z.string(), ""),
  /** It replaces the answer that the item was closed with. */
  replaces: z.optional(z.boolean()),
  note: z.string(),
  action: z.nullable(z.enum(ANSWER_ACTIONS)),
  answered_at: timeSchema,
  turns: z.int(),
  /** The lines to add to the record's triage note. */
  markers: z.array(z.string()),
  /** The evidence for a recommended option that was chosen, or for each gate. */
  rationale: z.string(),
  subject: z.looseObject({
    question: z.string(),
    severity: z.string(),
    project: z.string(),
    project_root: reference,
    queue_dir: reference,
    escalation_id: reference,
    decision_id: reference,
    task_id: reference,
    /** The digest of the wording that was answered. */
    revision: z.string(),
    /** The preparation that it was answered with, until it is applied. */
    preparation: z.optional(unbuiltUntilPresent(preparationSchema)),
    /** The title of the last ruling that a reconciliation record held then. */
    last_ruling: z.optional(z.string()),
    /** What closing the record closes too, at any depth. */
    members: z.array(z.string()),
    /** Only the queue's watcher may close the record. */
    reconciliation: z.boolean(),
    /** The project has no orchestrator or task store. */
    plain: z.boolean(),
    /** What the task's metadata says of an earlier ruling, or empty. */
    earlier_ruling: z.string(),
  }),
  applied_at: z.nullable(timeSchema),
});

const entrySchema = z
  .looseObject({
    /** Keys of kinds that we do not know, such as `audit`, are kept as they are. */
    key: z.array(z.string()).check(z.minLength(2)),
    number: z.int().check(z.positive()),
    state: z.enum(["open", "standing", "done"]),
    first_presented_at: timeSchema,
    standing: z.nullable(standingSchema),
    done_at: z.nullable(timeSchema),
    answer_rounds: z.int().check(z.nonnegative()),
    first_answered_at: z.nullable(timeSchema),
    last_answered_at: z.nullable(timeSchema),
    /**
     * The last showing: a digest of what was asked, when, and whether an earlier one differed. Null if
     * nobody has seen the number. Absent if another program wrote the entry.
     */
    shown: z.optional(
      z.nullable(z.looseObject({ digest: z.string(), at: timeSchema, reworded: z.optional(z.boolean()) })),
    ),
    /** When the operator was last told that another ledger gives this number to another item. */
    doubted_at: z.optional(timeSchema),
    /** Whether the item has only ever been listed as standing. */
    footer_only: z.optional(z.boolean()),
    /** What the item was about, for listing it once it is done. */
    title: z.optional(z.string()),
    project: z.optional(z.string()),
    /** Its record, or its whole queue, went missing before it was answered. */
    vanished: z.optional(z.boolean()),
    answer: z.optional(rulingSchema),
  })
  .check(
    z.refine(
      (entry) =>
        (entry.state === "standing") === (entry.standing !== null) &&
        (entry.state === "done") === (entry.done_at !== null),
      "standing and done_at must be set exactly in their own state",
    ),
    z.refine(
      (entry) => (entry.first_answered_at === null) === (entry.last_answered_at === null),
      "the answer times must be both set or both null",
    ),
  );

/** What one reader was shown: the digest of each item, by number. */
const readingSchema = z.object({
  who: z.string(),
  process: z.nullable(z.int()),
  form: z.enum(["terminal", "text", "json", "asked_back"]),
  seen: z.record(z.string(), z.string()),
});

/** The numbers of one sitting, and the answers given to them. */
export const ledgerSchema = z
  .looseObject({
    sitting_id: z.string(),
    started_at: timeSchema,
    next_number: z.int().check(z.positive()),
    entries: z.array(entrySchema),
    /** The ledger that this one took its first numbers from. */
    seed: z.optional(z.string()),
    /** Oldest first. */
    readings: z.optional(z.array(readingSchema)),
  })
  .check(
    z.refine(
      ({ entries }) => new Set(entries.map(({ key }) => JSON.stringify(key))).size === entries.length,
      "two entries have the same key",
    ),
    z.refine(
      ({ entries }) => new Set(entries.map(({ number }) => number)).size === entries.length,
      "two entries have the same number",
    ),
    z.refine(
      ({ entries, next_number }) => entries.every(({ number }) => number < next_number),
      "next_number must be above every entry's number",
    ),
  );

export type Ledger = z.output<typeof ledgerSchema>;
export type LedgerEntry = z.output<typeof entrySchema>;
export type Reading = z.output<typeof readingSchema>;
export type Ruling = z.output<typeof rulingSchema>;
