// What the audits remember between runs. It lives in the fleet root, never in a project or a queue.
import { dirname, join } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { ensureFolder, readJson, replaceFile, syncEarlierWrites } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { indentedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { validate } from "@watchbill/shared/validate";
import type * as z from "zod/mini";

export interface Memory<Value> {
  /** Undefined the first time, and if the file is damaged. */
  last: Value | undefined;
  damaged: boolean;
  save: (value: Value) => void;
}

/** Holds the file's lock throughout `work`, so that two timers never act on the same memory. */
export function withMemory<Schema extends z.ZodMiniType, Result>(
  name: string,
  schema: Schema,
  work: (memory: Memory<z.output<Schema>>) => Promise<Result>,
): Promise<Result> {
  const path = join(fleetRoot(), "audits", `${name}.json`);
  const save = (value: unknown): void => replaceFile(path, indentedJson(value), { underLock: true });
  ensureFolder(dirname(path));
  return withLock(`${path}.lock`, () => {
    syncEarlierWrites(dirname(path));
    return work({ ...recall(path, schema), save });
  });
}

function recall<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
): Omit<Memory<z.output<Schema>>, "save"> {
  try {
    const stored = readJson(path);
    return { last: stored === undefined ? undefined : validate(schema, stored, path), damaged: false };
  } catch (error) {
    warn(`cannot use what the last run saved: ${messageOf(error)}`);
    return { last: undefined, damaged: true };
  }
}
