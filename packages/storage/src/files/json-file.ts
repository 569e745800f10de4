import { readJson } from "@watchbill/shared/files";
import { validate } from "@watchbill/shared/validate";
import type * as z from "zod/mini";

/** Undefined if there is no such file. One that does not fit the schema throws. */
export function readChecked<Schema extends z.ZodMiniType>(
  schema: Schema,
  path: string,
  maxBytes?: number,
): z.output<Schema> | undefined {
  const stored = readJson(path, maxBytes);
  return stored === undefined ? undefined : validate(schema, stored, path);
}
