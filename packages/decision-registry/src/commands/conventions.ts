// What the verbs have in common: how they fail, and what they say about the registry.
import { lines, note, type Outcome, warn } from "@watchbill/shared/cli";
import { codeOf, EXIT, messageOf, namingPath, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { openRegistry, type Registry } from "../registry.ts";
import { decisionsFolder, type StoredDecision, scanDecisions } from "../store.ts";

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

export function registryAt(root: string | undefined): Registry {
  return openRegistry(root ? canonicalPath(root) : undefined);
}

/** The readable decisions. The others are named on stderr, and a folder that cannot be listed throws. */
export function scanAloud(root: string): StoredDecision[] {
  const { decisions, unreadable } = scanDecisions(root);
  for (const { path, reason } of unreadable) {
    if (path === decisionsFolder(root))
      throw new WatchbillError("unreadable", `cannot list the decisions: ${reason}`);
    warn(`skipped: ${namingPath(path, reason)}`);
  }
  return decisions;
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
