import * as z from "zod/mini";

const windowSchema = z.object({
  name: z.enum(["five_hour", "seven_day"]),
  used: z.number(),
  resetsAt: z.number(),
});

const tripSchema = z.object({
  capturedAt: z.number(),
  account: z.optional(z.string()),
  windows: z.array(windowSchema).check(z.minLength(1)),
});

/** What `rate-guard` remembers between calls. Times are Unix milliseconds, and the account is a digest. */
export const rateLatchSchema = z.object({
  latch: z.optional(tripSchema),
  waiver: z.optional(tripSchema),
  left: z.optional(tripSchema),
  foreign: z.optional(tripSchema),
  resumedAt: z.optional(z.number()),
  switchedAt: z.optional(z.number()),
});
