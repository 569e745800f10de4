import { type ErrorDetails, WatchbillError } from "@watchbill/shared/errors";
import { isJsonObject } from "@watchbill/shared/json";
import { ellipsize } from "@watchbill/shared/text";
import { MINUTE, SECOND } from "@watchbill/shared/time";

const HINTS = {
  gh_missing: "Install the GitHub CLI from https://cli.github.com, then run `gh auth login`.",
  no_repository: "Pass --repo OWNER/REPO, or run this in a clone whose remote is on GitHub.",
  github_auth: "Check `gh auth status`, and that the account can write to the repository.",
  github_not_found: "Check the name and number, and that `gh auth status` shows an account that can see it.",
  github_rejected: undefined,
  github_rate_limited: "Run the same command again after that time.",
  github_unavailable: "Run the same command again once GitHub can be reached.",
} as const;

export type GitHubErrorCode = keyof typeof HINTS;

/** After `github_unavailable`, a write may or may not have happened. After any other, it has not. */
export class GitHubError extends WatchbillError {
  declare readonly code: GitHubErrorCode;

  constructor(code: GitHubErrorCode, message: string, details: ErrorDetails = {}) {
    super(code, message, { hint: HINTS[code], ...details });
  }
}

export interface Reply {
  status: number;
  /** Names are in lower case. */
  headers: Readonly<Record<string, string>>;
  body: string;
}

/** How long GitHub wants us to wait, or undefined if the reply is not a rate limit. */
export function rateLimitWait({ status, headers, body }: Reply, now: number): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (/^\d+$/.test(headers["retry-after"] ?? "")) return Number(headers["retry-after"]) * SECOND;
  const reset = Number(headers["x-ratelimit-reset"]) * SECOND;
  // Every reply carries a reset time. It applies only once the allowance is spent.
  if (headers["x-ratelimit-remaining"] === "0" && reset > 0) return Math.max(SECOND, reset - now);
  return status === 429 || /rate limit/i.test(body) ? MINUTE : undefined;
}

export function failureOf(request: string, { status, body }: Reply): GitHubError {
  const message = `GitHub answered ${request} with ${status}: ${explanationIn(body)}`;
  if (status === 401 || status === 403) return new GitHubError("github_auth", message);
  if (status === 404 || status === 410) return new GitHubError("github_not_found", message);
  return new GitHubError(status >= 500 ? "github_unavailable" : "github_rejected", message);
}

function explanationIn(body: string): string {
  try {
    const reply: unknown = JSON.parse(body);
    if (isJsonObject(reply) && typeof reply.message === "string") {
      return ellipsize(
        reply.errors ? `${reply.message} ${JSON.stringify(reply.errors)}` : reply.message,
        300,
      );
    }
  } catch {
    // A proxy's error page says nothing that the status does not.
  }
  return "no explanation given";
}
