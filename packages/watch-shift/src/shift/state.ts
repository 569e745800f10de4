// What a queue's watcher remembers between calls. It outlives the lease, so a successor repeats nothing.
import { HOUR, MINUTE, parseTimestamp } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import type { Context, Table } from "@watchbill/storage";
import * as z from "zod/mini";

const progressSchema = z.object({
  /** The version of the record that `next` last showed, and the one that the watcher last dealt with. */
  offered: z.optional(z.string()),
  handled: z.optional(z.string()),
  /** How often storing it has failed, and when it last did. */
  failures: z.optional(z.int()),
  failed_at: z.optional(z.string()),
});

const findingSchema = z.object({ id: z.string(), check: z.string(), text: z.string() });

const stateSchema = z.object({
  lease: z.string(),
  gauge: z.optional(z.string()),
  other_projects: z.optional(z.array(z.string())),
  gauge_read_at: z.optional(z.string()),
  /** Once there has been a task database, its absence is a finding. */
  has_tasks: z.optional(z.boolean()),
  /** Each stays for as long as its check reports it. */
  findings: z.array(findingSchema),
  /** By the id of an open record, an answer or a finding. */
  items: z.record(z.string(), progressSchema),
  /** Written with each offer, which shows whether anything can be stored. */
  offered_at: z.optional(z.string()),
});

export type Progress = z.output<typeof progressSchema>;
export type Finding = z.output<typeof findingSchema>;
export type ShiftState = z.output<typeof stateSchema>;

/** By queue id. */
export function shiftStates({ storage }: Context): Table<ShiftState> {
  return storage.table({
    name: "watch-shifts",
    parse: (value, source) => validate(stateSchema, value, source),
  });
}

export function progressOf({ items }: ShiftState, id: string): Progress {
  return (Object.hasOwn(items, id) && items[id]) || {};
}

export function unhandledFindings(state: ShiftState): Finding[] {
  return state.findings.filter(({ id }) => progressOf(state, id).handled === undefined);
}

/** An item that could not be stored waits a minute, and twice as long each time, up to six hours. */
export function isBackingOff({ failures = 0, failed_at }: Progress, now: number): boolean {
  const elapsed = now - (parseTimestamp(failed_at) ?? 0);
  return failures > 0 && elapsed >= 0 && elapsed < Math.min(MINUTE * 2 ** (failures - 1), 6 * HOUR);
}
