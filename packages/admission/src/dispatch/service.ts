import { UsageError, underlyingMessage, WatchbillError } from "@watchbill/shared/errors";
import { ellipsize } from "@watchbill/shared/text";
import { SECOND } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";

const SERVICES = {
  dispatch: { name: "Dispatch", variable: "DISPATCH_URL", token: "DISPATCH_TOKEN_FILE or DISPATCH_TOKEN" },
  daemon: { name: "the Legion daemon", variable: "LEGION_DAEMON_URL", token: "the operator's token" },
} as const;

const FAULTS: Readonly<Record<number, string>> = {
  401: "auth",
  403: "auth",
  404: "not_found",
  429: "rate_limited",
};

const problemShape = z.object({ code: z.optional(z.string()), error: z.optional(z.string()) });

export interface Call {
  method?: "GET" | "POST" | "PATCH";
  body?: object;
  token?: string;
  idempotencyKey?: string;
  /** Anything else in the request that an error must not repeat. */
  secret?: string;
}

/** A JSON service. After `<id>_unavailable` a write may have happened; after any other fault it has not. */
export class Service {
  readonly #id: keyof typeof SERVICES;
  readonly #base: string;

  constructor(id: keyof typeof SERVICES, address: string) {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (url === undefined || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new UsageError(
        `${SERVICES[id].variable} must be an http or https address with no password in it`,
      );
    }
    this.#id = id;
    this.#base = url.origin + url.pathname.replace(/\/+$/, "");
  }

  async request<T>(shape: z.ZodMiniType<T>, path: string, call: Call = {}): Promise<T> {
    const { name, token } = SERVICES[this.#id];
    const request = `${call.method ?? "GET"} ${path.split("?")[0]}`;
    const { status, text } = await this.#exchange(path, call, request);
    const json = jsonIn(text);
    if (status < 300 && json !== undefined)
      return validate(shape, json, `the reply of ${name} to ${request}`);

    const { code, error } = problemShape.safeParse(json).data ?? {};
    let said = json === undefined ? "a reply that is not JSON" : [code, error].filter(Boolean).join(": ");
    for (const secret of [call.token, call.secret]) if (secret) said = said.replaceAll(secret, "***");
    // The services always answer in JSON. Anything else is a proxy's, and leaves the outcome unknown.
    const fault = json === undefined || status >= 500 ? "unavailable" : (FAULTS[status] ?? "rejected");
    throw new WatchbillError(
      `${this.#id}_${fault}`,
      `${name} answered ${request} with ${status}: ${ellipsize(said || "no explanation", 300)}`,
      { hint: fault === "auth" ? `Check ${token}.` : undefined },
    );
  }

  async #exchange(path: string, call: Call, request: string): Promise<{ status: number; text: string }> {
    const configured = Number(process.env.ADMISSION_HTTP_TIMEOUT);
    const seconds = configured > 0 ? configured : 15;
    const signal = AbortSignal.timeout(Math.ceil(seconds * SECOND));
    const headers = {
      ...(call.body && { "Content-Type": "application/json" }),
      ...(call.token && { Authorization: `Bearer ${call.token}` }),
      ...(call.idempotencyKey && { "Idempotency-Key": call.idempotencyKey }),
    };
    try {
      const body = call.body && JSON.stringify(call.body);
      // A redirect is not followed, so a request only ever goes where the user said.
      const reply = await fetch(this.#base + path, {
        method: call.method,
        headers,
        body,
        signal,
        redirect: "manual",
      });
      return { status: reply.status, text: await reply.text() };
    } catch (error) {
      const { name, variable } = SERVICES[this.#id];
      const reason = signal.aborted
        ? `no answer within ${seconds} s`
        : underlyingMessage(error) || "no connection";
      throw new WatchbillError(`${this.#id}_unavailable`, `cannot reach ${name} for ${request}: ${reason}`, {
        hint: `Check ${variable}, and run the same command again.`,
      });
    }
  }
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
