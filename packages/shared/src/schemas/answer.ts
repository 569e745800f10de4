import * as z from "zod/mini";

export const choiceSchema = z.object({ label: z.string(), text: z.string() });

const givenSchema = z.object({
  /** The question as the person saw it. For a member of a cluster, that is the cluster's. */
  wording: z.object({
    question: z.string(),
    detail: z.string(),
    options: z.array(choiceSchema),
    digest: z.string(),
  }),
  /** Empty for free text and for a dismissal. */
  choices: z.array(choiceSchema),
  /** The note on the choices, or the reason for a dismissal. Free text is in `resolution` alone. */
  note: z.string(),
  /** The text that the record is closed with. */
  resolution: z.string(),
  answered_by: z.string(),
  /** Such as `answer`, `sit`, `docket`, `phone` or `resolve`. Empty if nobody recorded it. */
  surface: z.string(),
  answered_at: z.string(),
});

/** What a closed record's format has no room for. It is written beside the record, before the close. */
export const answerSchema = z.extend(givenSchema, {
  /** The record's `timestamp`. An id can be issued again in a queue that was emptied by hand. */
  asked_at: z.string(),
  /** The answers that `answer --change` replaced, oldest first. */
  replaced: z.array(givenSchema),
});

export type Choice = z.output<typeof choiceSchema>;
export type StoredAnswer = z.output<typeof answerSchema>;
