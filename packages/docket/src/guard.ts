// Whoever can post to the docket can rule on any question, so every request passes these checks first.
import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export interface Access {
  token: string;
  /** Every address under which the page may be opened. */
  addresses: readonly URL[];
}

/** A refusal that the page can show. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const SECURITY_HEADERS = {
  "Content-Security-Policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  // The token is in the address.
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
} as const;

/** Throws unless the request may be served. Returns what follows the token in its path. */
export function admit(request: IncomingMessage, { token, addresses }: Access): string {
  const { host, origin } = request.headers;
  // Another site can point its own name at 127.0.0.1, but it cannot change the name that it sends.
  if (!addresses.some((address) => address.host === host?.toLowerCase())) {
    throw new HttpError(403, "The docket is not served under this host name. A tunnel needs --public-url.");
  }
  const needsOrigin = origin !== undefined || request.method === "POST";
  if (needsOrigin && !addresses.some((address) => address.origin === origin)) {
    throw new HttpError(403, "The docket takes requests only from its own page.");
  }
  // A tunnel may or may not strip a path of its own, so the token's place is not fixed.
  const segments = (request.url ?? "").replace(/\?.*/, "").split("/");
  const at = segments.findIndex((segment) => isToken(segment, token));
  if (at < 0) throw new HttpError(404, "This link is not current. Open the one that the docket printed.");
  return ["", ...segments.slice(at + 1)].join("/");
}

function isToken(candidate: string, token: string): boolean {
  const [given, expected] = [Buffer.from(candidate), Buffer.from(token)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}
