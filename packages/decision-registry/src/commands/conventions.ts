// What the verbs have in common: how they fail, and what they say about the registry.

import { lines, note, type Outcome, warn } from "@watchbill/shared/cli";
import { codeOf, EXIT, messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { type Context, type Found, openContext, type StoredDecision } from "@watchbill/storage";
import { openRegistry, type Registry } from "../registry.ts";

/** Turns a refusal or a fault into one line on stderr, an empty stdout and `exitCode`. */
export async function orRefused(
  verb: string,
  work: () => Promise<Outcome>,
  exitCode: number = EXIT.failed,
): Promise<Outcome> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UsageError) throw error;
    note(`${verb} refused: ${messageOf(error)}`);
    if (error instanceof WatchbillError && error.hint) note(error.hint);
    return { output: lines([], { error: messageOf(error), code: codeOf(error) ?? "failed" }), exitCode };
  }
}

/** For the verbs that a watch loop calls: a fault in the registry must never stop the watching. */
export function failSoft(verb: string, work: () => Promise<Outcome>): Promise<Outcome> {
  return orRefused(verb, work, EXIT.done);
}

export async function open(root?: string): Promise<{ context: Context; registry: Registry }> {
  const context = await openContext();
  return { context, registry: openRegistry(context, root ? canonicalPath(root) : undefined) };
}

/** The readable decisions. The others are named on stderr, and a store that cannot be listed throws. */
export function readable({ records, unreadable }: Found<StoredDecision>): StoredDecision[] {
  for (const { id, reason } of unreadable) {
    if (id === undefined) throw new WatchbillError("unreadable", `cannot list the decisions: ${reason}`);
    warn(`skipped: ${reason}`);
  }
  return records;
}

/** For a sweep, which will not write again what an interrupted run has written but not synced. */
export function syncEarlierRuns({ decisions }: Registry): Promise<void> {
  return decisions.write([], async () => {});
}

/** One step of a sweep. A fault is named, and the sweep goes on. */
export async function orSkipped<T>(id: string, step: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    warn(`${id} is left as it was: ${messageOf(error)}`);
    return undefined;
  }
}
