// Who may talk to the HTTP server. Any web page can make a browser send requests to loopback.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIPv4 } from "node:net";

export interface Guard {
  loopback: boolean;
  /** The `Authorization` header to require. */
  bearer: string | undefined;
}

export interface Rejection {
  status: number;
  message: string;
}

export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host) || (isIPv4(host) && host.startsWith("127."));
}

export function rejectionOf(
  { host = "", origin, authorization = "" }: IncomingHttpHeaders,
  guard: Guard,
): Rejection | undefined {
  // Off loopback we cannot know our own names, and the token does this job.
  if (guard.loopback && !isLoopback(host.toLowerCase().replace(/:\d+$/, ""))) {
    return { status: 403, message: "the Host header does not name this machine's loopback" };
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    return { status: 403, message: "requests from another origin are not accepted" };
  }
  const offered = authorization.replace(/^bearer +/i, "Bearer ");
  if (guard.bearer !== undefined && !timingSafeEqual(digest(offered), digest(guard.bearer))) {
    return { status: 401, message: "a valid bearer token is needed" };
  }
  return undefined;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
