import type * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { WatchbillError } from "./errors.ts";

/** Checks `value` against a schema. The error names `source`, the field and what was expected. */
export function validate<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  source: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // The messages are set up only now, as most calls never need them.
  const issues = schema.safeParse(value, { error: english().localeError }).error?.issues ?? [];
  const faults = issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  throw new WatchbillError("invalid_data", `${source}: ${faults.join("; ")}`, {
    fields: { field: issues[0]?.path.join(".") },
  });
}
