// The user's own `gh` makes every request, so its login, host and proxy settings apply and we never
// see a token.
import { type Ran, runProgram } from "@watchbill/shared/subprocess";
import { ellipsize, oneLine } from "@watchbill/shared/text";
import { SECOND } from "@watchbill/shared/time";
import { GitHubError, type Reply } from "./errors.ts";

export interface Request {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With its query, and no leading slash: `repos/acme/shop/issues?state=open`. */
  path: string;
  body?: object;
}

/** Carries one request. It rejects only when no reply came. */
export type Transport = (request: Request) => Promise<Reply>;

const GH_NEEDS_LOGIN = 4;
const PLAIN_OUTPUT = {
  NO_COLOR: "1",
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
  GH_DEBUG: undefined,
  DEBUG: undefined,
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
};

/** Runs `gh api`, for at most 30 s or `WATCHBILL_GH_TIMEOUT` seconds. A body goes on its stdin. */
export async function sendThroughGh({ method, path, body }: Request): Promise<Reply> {
  const seconds =
    Number(process.env.WATCHBILL_GH_TIMEOUT) > 0 ? Number(process.env.WATCHBILL_GH_TIMEOUT) : 30;
  const args = ["api", "--include", "--method", method, ...(body ? ["--input", "-"] : []), "--", path];
  const { stdout, stderr, status } = await runProgram("gh", args, {
    env: { ...process.env, ...PLAIN_OUTPUT },
    timeout: Math.ceil(seconds * SECOND),
    input: body ? JSON.stringify(body) : "",
  });
  const reply = parseReply(stdout);
  // gh fails on an error status and on GraphQL errors, and the reply says more than it does.
  if (reply && (status === 0 || reply.status >= 300 || stderr.startsWith("gh: "))) return reply;
  if (status === "stopped") throw unreachable(`no answer to ${method} ${path} within ${seconds} s`);
  throw explainSilence(status, ellipsize(oneLine(stderr), 300));
}

function parseReply(output: string): Reply | undefined {
  const [head, status, fields = ""] = /^HTTP\/\S+ (\d{3}).*\r?\n((?:.+\r?\n)*)\r?\n/.exec(output) ?? [];
  if (head === undefined) return undefined;
  const headers = Array.from(fields.matchAll(/^([\w-]+): (.*)/gm), ([, name = "", value]) => [
    name.toLowerCase(),
    value,
  ]);
  return { status: Number(status), headers: Object.fromEntries(headers), body: output.slice(head.length) };
}

function explainSilence(exit: Ran["status"], complaint: string): GitHubError {
  if (exit === "ENOENT") return new GitHubError("gh_missing", "gh is not on the PATH");
  if (exit === GH_NEEDS_LOGIN) return new GitHubError("github_auth", `gh is not logged in: ${complaint}`);
  if (complaint.includes("unable to expand placeholder")) {
    return new GitHubError("no_repository", `cannot tell which repository is meant: ${complaint}`);
  }
  return unreachable(complaint || "gh printed no reply");
}

function unreachable(reason: string): GitHubError {
  return new GitHubError("github_unavailable", `cannot reach GitHub: ${reason}`);
}
