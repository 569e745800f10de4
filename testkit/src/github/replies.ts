import type { Account } from "./model.ts";
import { API } from "./shapes.ts";

export interface Call {
  method: string;
  /** With a leading slash, and without the query. */
  path: string;
  query: URLSearchParams;
  /** The values of the route's `{placeholders}`. */
  params: Readonly<Record<string, string>>;
  body: ReturnType<typeof JSON.parse>;
  caller: Account;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
}

export type Handler = (call: Call) => Answer;

export function problem(status: number, message: string, headers?: Record<string, string>): Answer {
  return {
    status,
    headers,
    json: { message, documentation_url: "https://docs.github.com/rest", status: `${status}` },
  };
}

export const NOT_FOUND: Answer = problem(404, "Not Found");

/** The page of `entries` that a call asks for, with GitHub's `Link` header. */
export function paged<T>({ path, query }: Call, entries: readonly T[], toJson: (entry: T) => object): Answer {
  const size = Math.min(100, Number(query.get("per_page") ?? 30));
  const page = Number(query.get("page") ?? 1);
  const last = Math.ceil(entries.length / size);
  const link = (rel: string, to: number): string =>
    `<${API}${path}?${new URLSearchParams({ ...Object.fromEntries(query), page: `${to}` })}>; rel="${rel}"`;
  const links = [
    ...(page > 1 ? [link("prev", page - 1)] : []),
    ...(page < last ? [link("next", page + 1), link("last", last)] : []),
  ];
  return {
    headers: links.length > 0 ? { link: links.join(", ") } : {},
    json: entries.slice((page - 1) * size, page * size).map(toJson),
  };
}

/** The hourly allowance is spent until `resetsAt`. */
export function primaryRateLimit(resetsAt: number): Answer {
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.ceil(resetsAt / 1000)}` };
  return problem(403, "API rate limit exceeded for user ID 1.", headers);
}

/** Too many requests at once. GitHub does not always say how long to wait. */
export function secondaryRateLimit(retryAfterSeconds?: number, status: 403 | 429 = 403): Answer {
  const headers = retryAfterSeconds === undefined ? undefined : { "retry-after": `${retryAfterSeconds}` };
  return problem(status, "You have exceeded a secondary rate limit.", headers);
}
