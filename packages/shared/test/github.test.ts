import { needs, sandbox } from "@watchbill/testkit";
import {
  OUTSIDER,
  primaryRateLimit,
  problem,
  REPO,
  StandIn,
  secondaryRateLimit,
  standInFor,
  timestamp,
} from "@watchbill/testkit/github/index";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod/mini";
import { GitHub } from "../src/github/client.ts";
import { rateLimitWait } from "../src/github/errors.ts";
import { activeLease, formatLease, holdingLease, parseLease } from "../src/github/lease.ts";
import { openRepository, Repository } from "../src/github/repository.ts";
import { HOUR, MINUTE } from "../src/time.ts";

/** Gives this process the sandbox's environment and no other, since gh inherits it. */
async function throughGh(env = {}) {
  const box = sandbox();
  const hub = await standInFor(box);
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ ...box.env, ...env })) vi.stubEnv(name, value);
  return { hub, repo: new Repository(new GitHub(), REPO) };
}

needs("gh", "the client, through gh", () => {
  test("fetches a page only when the caller reaches it", async () => {
    const { hub, repo } = await throughGh({ CLICOLOR_FORCE: "1", GH_FORCE_TTY: "1" });
    for (let count = 0; count < 350; count++) hub.addIssue();
    const seen = [];
    for await (const issue of repo.issues()) if (seen.push(issue.number) === 150) break;
    expect(seen).toEqual(hub.issues.slice(0, 150).map((issue) => issue.number));
    expect(hub.requests).toHaveLength(2);
  });

  test("sends a body unchanged", async () => {
    const { hub, repo } = await throughGh();
    const issue = hub.addIssue();
    const body = "@/etc/hostname {owner} $(id) 'é' \r\n\r\nHTTP/1.1 500 No\n\n";
    expect((await repo.addComment(1, body)).body).toBe(body);
    expect(issue.comments[0].body).toBe(body);
  });

  test.each([
    [problem(401, "Bad credentials"), "github_auth"],
    [problem(404, "Not Found"), "github_not_found"],
    [problem(422, "Validation Failed"), "github_rejected"],
    [problem(502, "Server Error"), "github_unavailable"],
    [primaryRateLimit(Date.now() + HOUR), "github_rate_limited"],
  ])("names failure %#", async (answer, code) => {
    const { hub, repo } = await throughGh();
    hub.fail(1, { answer });
    await expect(repo.issue(1)).rejects.toMatchObject({ code });
    expect(hub.requests).toHaveLength(1);
  });

  test("waits out a short rate limit", async () => {
    const { hub, repo } = await throughGh();
    const issue = hub.addIssue();
    hub.fail(1, { answer: secondaryRateLimit(1, 429) });
    await repo.addComment(1, "once");
    expect(issue.comments).toHaveLength(1);
  });

  test("gives up on a request that is never answered", async () => {
    const { hub, repo } = await throughGh({ WATCHBILL_GH_TIMEOUT: "0.2" });
    hub.beforeRequest = () => new Promise(() => {});
    await expect(repo.issue(1)).rejects.toThrow(/no answer to GET .* within 0.2 s/);
  });

  test("reports GraphQL's data and its errors", async () => {
    const { hub, repo } = await throughGh();
    hub.query(/echo/, (variables) => variables);
    expect(await repo.github.graphql(z.object({ a: z.int() }), "{ echo }", { a: 1 })).toEqual({ a: 1 });
    await expect(repo.github.graphql(z.unknown(), "{ other }", {})).rejects.toMatchObject({
      code: "github_rejected",
    });
  });

  test("lets gh pick the repository", async () => {
    await throughGh({ GH_REPO: "acme/other" });
    expect((await openRepository(new GitHub())).name).toBe("acme/other");
  });

  test("says when gh is missing", async () => {
    const { repo } = await throughGh({ PATH: sandbox().home });
    await expect(repo.issue(1)).rejects.toMatchObject({ code: "gh_missing" });
  });
});

test("a rate limit's wait comes from retry-after, then a spent allowance, then a minute", () => {
  const wait = (headers, body = "") => rateLimitWait({ status: 403, headers, body }, 0);
  const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "90" };
  const unspent = { ...spent, "x-ratelimit-remaining": "7" };
  expect(wait({ ...spent, "retry-after": "5" })).toBe(5000);
  expect(wait(spent)).toBe(90_000);
  expect(wait(unspent, "secondary rate limit")).toBe(MINUTE);
  expect(wait(unspent, "Must have push access")).toBeUndefined();
});

test.each(["acme", "../user", "acme/..", "acme/shop/issues", "acme/shop?x"])(
  "%s is no repository",
  (name) => {
    expect(() => new Repository(new GitHub(new StandIn().transport()), name)).toThrow(/OWNER\/REPO/);
  },
);

describe("lease comments", () => {
  const NOW = Date.UTC(2026, 2, 2, 9);
  const record = (fields) => ({
    holder: "op",
    acquired_at: timestamp(NOW),
    renewed_at: timestamp(NOW),
    ttl_hours: 1,
    ...fields,
  });
  const comment = (id, fields = {}, footer = "") => ({
    id,
    body: formatLease({ record: record(fields), footer }),
    user: { login: "op" },
    author_association: "MEMBER",
  });

  test("any session id, unknown key and footer survive", () => {
    const awkward = fc.string({ unit: fc.constantFrom(" -->", '"', "\n", "\\", "a", "}") });
    fc.assert(
      fc.property(awkward, awkward, (session_id, footer) => {
        const fields = { session_id, later: 1 };
        expect(parseLease(comment(1, fields, footer))).toEqual({ id: 1, record: record(fields), footer });
      }),
    );
  });

  test.each([
    [{}, HOUR - 1, true],
    [{}, HOUR, false],
    [{ ttl_minutes: 30 }, HOUR, true],
    [{ superseded_at: timestamp(NOW) }, 0, false],
    [{ ttl_hours: 169 }, 0, false],
    [{}, -5 * MINUTE, true],
    [{}, -6 * MINUTE, false],
    [{ renewed_at: "soon" }, 0, false],
  ])("%j after %d ms is live: %s", (fields, elapsed, live) => {
    expect(holdingLease([comment(1, fields)], NOW + elapsed) !== undefined).toBe(live);
  });

  test("the earliest live lease holds, the newest is active, and an outsider's is neither", () => {
    const outside = { user: { login: OUTSIDER }, author_association: "CONTRIBUTOR" };
    const app = { user: { login: "lane[bot]", type: "Bot" }, author_association: "NONE" };
    const comments = [
      { ...comment(1), ...outside },
      { ...comment(2), ...app },
      comment(3, { ttl_hours: 0 }),
      { ...comment(4), ...outside },
    ];
    expect(holdingLease(comments, NOW).id).toBe(2);
    expect(activeLease(comments).id).toBe(3);
  });
});
