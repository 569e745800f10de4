// The parts of Dispatch's replies that we read. Everything else is dropped.
import * as z from "zod/mini";

const text = z.nullish(z.string());
const actorShape = z.object({ kind: z.string(), id: z.string() });

/** A list's row, or a single issue, which has the fields from `children` on as well. */
export const issueShape = z.object({
  key: z.string(),
  title: z.string(),
  status: z.string(),
  priority: z.nullish(z.int()),
  labels: z.nullish(z.array(z.string())),
  parent: text,
  assignee: text,
  claim: z.nullish(z.object({ actor: actorShape })),
  route: text,
  route_status: text,
  /** A count in a row, and the asks themselves in a single issue. */
  open_asks: z.nullish(z.union([z.int(), z.array(z.unknown())])),
  progress: z.nullish(z.object({ children: z.nullish(z.object({ total: z.int() })) })),
  children: z.nullish(z.array(z.unknown())),
  artifacts: z.nullish(
    z.array(z.object({ primary: z.nullish(z.boolean()), approval: z.nullish(z.object({ state: text })) })),
  ),
  external_links: z.nullish(z.array(z.object({ kind: text, url: text }))),
  closed_at: text,
});

/** An old server ignores paging, and gives the whole list as a bare array. */
export const pageShape = z.union([
  z.object({ issues: z.array(issueShape), total: z.int() }),
  z.array(issueShape),
]);

export const eventShape = z.object({
  seq: z.int(),
  type: z.string(),
  actor: z.nullish(actorShape),
  created_at: z.string(),
  // Each type of event has a payload of its own, in which these names may mean something else.
  payload: z.nullish(z.object({ body: z.optional(z.unknown()), changed: z.optional(z.unknown()) })),
});

export const agentsShape = z.array(z.object({ session_id: z.string() }));

export const searchShape = z.object({
  results: z.nullish(z.array(z.object({ owner: z.nullish(z.object({ key: text, title: text })) }))),
});

export type DispatchIssue = z.output<typeof issueShape>;
export type DispatchEvent = z.output<typeof eventShape>;
