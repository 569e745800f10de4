// Goes into the bundle, in place of the schemas that `precompiled-schemas.ts` lists.
import * as z from "zod/mini";

/** A schema that runs `parse`, and builds `original` only for a value that `parse` refuses. */
export function precompiled(
  original: () => z.ZodMiniType,
  parse: (value: unknown) => unknown,
): z.ZodMiniType {
  const schema = z.lazy(original);
  const runOriginal = schema._zod.run;
  schema._zod.run = (payload, context) => {
    const value = parse(payload.value);
    if (value === z.INVALID) return runOriginal(payload, context);
    payload.value = value;
    return payload;
  };
  return schema;
}
