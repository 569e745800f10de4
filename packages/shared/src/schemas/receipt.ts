import * as z from "zod/mini";

/** Which worktree asked a question, so that the answer gets back to it. Its file is named for the record. */
export const receiptSchema = z.object({
  worktree: z.string(),
  fingerprint: z.string(),
  keyed: z.boolean(),
  /** The record's `timestamp`. An id can be issued again in a queue that was emptied by hand. */
  asked_at: z.string(),
});

export type StoredReceipt = z.output<typeof receiptSchema>;
