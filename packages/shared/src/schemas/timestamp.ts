import * as z from "zod/mini";
import { parseTimestamp } from "../time.ts";

/** A function, so that a call which reads no time builds no schema. */
export const timestamp = (): z.ZodMiniString<string> =>
  z.string().check(z.refine((value) => parseTimestamp(value) !== undefined, "not an ISO 8601 time"));
