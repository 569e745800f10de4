import * as z from "zod/mini";

/** One entry in the fleet root's list of the queues that have been filed to. */
export const knownQueueSchema = z.object({
  queue_dir: z.string(),
  project_root: z.nullable(z.string()),
  /** The first release stored none. */
  project_id: z.optional(z.string()),
});

export type KnownQueue = z.output<typeof knownQueueSchema>;
