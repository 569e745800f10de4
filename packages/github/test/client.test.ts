import { HOUR, MINUTE } from "@watchbill/shared/time";
import { needs, sandbox } from "@watchbill/testkit";
import {
  primaryRateLimit,
  problem,
  REPO,
  StandIn,
  secondaryRateLimit,
  standInFor,
} from "@watchbill/testkit/github/index";
import { expect, test, vi } from "vitest";
import * as z from "zod/mini";
import { GitHub } from "../src/client.ts";
import { rateLimitWait } from "../src/errors.ts";
import { openRepository, Repository } from "../src/repository.ts";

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
