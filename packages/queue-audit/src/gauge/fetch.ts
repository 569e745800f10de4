import { UsageError, underlyingMessage } from "@watchbill/shared/errors";
import { parseJson } from "@watchbill/shared/json";
import { SECOND } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";

const scalar = z.nullish(z.union([z.string(), z.number()]));

const chainSchema = z.object({
  tag: scalar,
  key: scalar,
  state: z.string(),
  link_id: scalar,
  link_status: scalar,
  at: scalar,
  pending_escalation_ids: z.nullish(z.array(z.string())),
});

const place = { root: z.string(), project: scalar };

// A root that says it is fine must show its measurements: an omission is not a clean reading.
const rootSchema = z.discriminatedUnion("status", [
  z.object({ ...place, status: z.literal("blind"), error: scalar }),
  z.object({
    ...place,
    status: z.literal("ok"),
    terminal_tier: z.object({
      unledgered_count: z.int(),
      violations: z.array(z.object({ tag: scalar, task_id: scalar, ledgered: z.boolean() })),
    }),
    chains: z.array(chainSchema),
  }),
]);

const gaugeSchema = z.object({
  served_at: z.union([z.string(), z.number()]),
  INVARIANTS: z.array(rootSchema),
});

export type Scalar = z.output<typeof scalar>;
export type GaugeChain = z.output<typeof chainSchema>;
export type GaugeRoot = z.output<typeof rootSchema>;
export type Gauge = z.output<typeof gaugeSchema>;

/** Throws, with the cause, unless the whole body arrived in time and has the gauge's shape. */
export async function fetchGauge(url: string, timeoutSeconds: number): Promise<Gauge> {
  const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * SECOND));
  try {
    const response = await fetch(url, { signal, redirect: "manual" });
    if (!response.ok) throw new Error(`the server answered HTTP ${response.status}`);
    return validate(gaugeSchema, parseJson(await response.text(), "the body"), "the body");
  } catch (error) {
    if (signal.aborted) throw new Error(`no reply within ${timeoutSeconds} s`);
    throw new Error(underlyingMessage(error) || "no connection");
  }
}

/** Never repeats the address, which may hold a password. `fetch` would, in refusing it. */
export function checkGaugeUrl(flag: string, text: string): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new UsageError(`${flag} must be an http:// or https:// address with no user or password in it`);
  }
}
