import * as z from "zod/mini";

const text = z.nullable(z.string());

/** Whose question it is. With a session, the worktree and branch only say where it was when it asked. */
const askerSchema = z.object({
  host: z.string(),
  /** `claude-code` or `codex`. Null for a script, as its session is. */
  client: text,
  session: text,
  subagent: text,
  /** The client's process on `host`, if it lives exactly as long as the session. */
  pid: z.nullable(z.int()),
  worktree: z.string(),
  /** Null in an ask from a release that knew a worktree only by its path. */
  worktree_id: text,
  branch: text,
});

export type Asker = z.output<typeof askerSchema>;

/** What is kept beside a record that an agent asked for. It is stored under the record's id. */
export const askSchema = z.object({
  asker: askerSchema,
  /** The digest of its asker, and of its key or else its text. */
  fingerprint: z.string(),
  keyed: z.boolean(),
  /** The record's `timestamp`. An id can be issued again in a queue that was emptied by hand. */
  asked_at: z.string(),
  /** The index of the option that the asker would choose. */
  recommend: z._default(z.nullable(z.int()), null),
  /** Several options may be chosen. */
  multi: z._default(z.boolean(), false),
  /** The last process that blocked for the answer. It renews `until` for as long as it waits. */
  waiter: z._default(z.nullable(z.object({ pid_space: z.string(), pid: z.int(), until: z.string() })), null),
  /** Set once: the asker was given the answer, a watcher took it over, or someone marked it done. */
  collected: z._default(
    z.nullable(z.object({ at: z.string(), by: z.string(), as: z.enum(["asker", "watcher", "done"]) })),
    null,
  ),
});

export type Ask = z.output<typeof askSchema>;

/** A session that has asked something. It is stored under its `sessionKey`. */
export const askerSessionSchema = z.object({
  asker: askerSchema,
  /** Where its `pid` means something. */
  pid_space: z.string(),
  /** The queues that it has asked in, so that it finds its answers from any folder. */
  queues: z.array(z.string()),
  /** Its answers that went to someone else, of which it has yet to be told. */
  taken: z.array(z.object({ queue: z.string(), id: z.string() })),
  /** Cleared when it resumes. */
  ended_at: text,
});

export type AskerSession = z.output<typeof askerSessionSchema>;
