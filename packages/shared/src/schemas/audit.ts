// What `queue-audit` remembers from one run to the next.
import * as z from "zod/mini";

/** The last sound reading of one task database. */
export const taskReadingSchema = z.looseObject({
  database: z.string(),
  read_at: z.string(),
  /** Each is `<tag>#<id>`. */
  tasks: z.array(z.string()),
});

export type TaskReading = z.output<typeof taskReadingSchema>;

export const remindersSchema = z.looseObject({
  /** When each question was last pushed, by `<queue folder>/<id>`. */
  pushed_at: z.record(z.string(), z.string()),
});

export type Reminders = z.output<typeof remindersSchema>;
