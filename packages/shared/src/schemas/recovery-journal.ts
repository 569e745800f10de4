import * as z from "zod/mini";

const moveSchema = z.looseObject({
  /** `--target-sha` and `--expected-main` as typed, by which a retry knows its own move. */
  arguments: z.tuple([z.string(), z.string()]),
  ref: z.string(),
  from: z.string(),
  to: z.string(),
  /** Absent for a rewind. */
  kind: z.optional(z.enum(["revert", "land"])),
  /** Present while the bypass or the mark may be on. `release` is a shell command to run in `cwd`. */
  guard: z.optional(z.object({ kind: z.enum(["bypass", "mark"]), release: z.string(), cwd: z.string() })),
});

/** The move of main that is under way. It exists from before the first change until the last. */
export const recoveryJournalSchema = z.extend(moveSchema, {
  /** The unfinished move that this one is to take back, which stands again if it does not. */
  undoes: z.optional(moveSchema),
});

export type RecoveryJournal = z.output<typeof recoveryJournalSchema>;
