// What has no counterpart on GitHub.
import { expect, test, vi } from "vitest";
import { OPERATOR_TOKEN, TOKEN } from "./dispatch-stand-in.ts";
import { dispatchWorld } from "./dispatch-world.ts";
import { keysOf, rowsOf, withVerbs } from "./scenario.ts";

const newWorld = async () => withVerbs(await dispatchWorld());
const approval = (state, primary = true) => ({ artifacts: [{ primary, approval: { state } }] });

test.each([
  ["designing", approval("awaiting")],
  ["claimed", { claim: { actor: { kind: "user", id: "ada" } }, assignee: "ada" }],
  ["routed", { route: "role:reviewer", route_status: "unknown" }],
  ["pull-request", { external_links: [{ kind: "github_pr", url: "#12" }] }],
  ["label-limit", { labels: Array.from("abcdefghijklmnopqrst") }],
  [undefined, approval("approved")],
  [undefined, approval("awaiting", false)],
  [undefined, { route: "role:reviewer", route_status: "no_holder" }],
  [undefined, { external_links: [{ kind: "url", url: "https://example.test/spec" }] }],
])("row %s for %j", async (row, fields) => {
  const world = await newWorld();
  world.add(fields);
  const { skipped, taken } = await world.fill();
  expect([skipped[0]?.row, taken.length]).toEqual([row, row ? 0 : 1]);
});

test("a take reads the issue once for the skip table, and again just before it writes the labels", async () => {
  const world = await newWorld();
  await world.take([world.add()]);
  expect(world.server.requests.slice(3).map(({ line }) => line.replace("/api/v1/issues/", ""))).toEqual([
    "GET SHOP-1",
    "GET SHOP-1/events",
    "POST SHOP-1/comments",
    "GET SHOP-1",
    "PATCH SHOP-1",
  ]);
});

test("a claim holds while the list of sessions cannot be read", async () => {
  const world = await newWorld();
  world.claim(world.add(), "s-gone", { live: false });
  world.server.fail(/agents/);
  expect((await world.fill()).skipped).toMatchObject([
    { row: "claimed", evidence: expect.stringContaining("502") },
  ]);
});

test("a take is counted whenever the daemon hears of it", async () => {
  for (let place = 1; place <= 4; place++) {
    const world = await newWorld();
    world.setCap(1);
    const first = world.add({ labels: ["Legion"] });
    world.add();
    world.server.beforeRequest = () =>
      world.requests() === place && world.server.admit(world.server.find(first));
    expect(await world.fill()).toMatchObject({ slots: { free: 0 }, taken: [] });
  }
});

test("waiting roots hold slots; trees that hold none, and blocked issues, do not", async () => {
  const world = await newWorld();
  const [waiting, idle, blocked] = [1, 2, 3].map(() => world.add({ labels: ["legion"] }));
  const child = world.add({ labels: ["legion"], parent: idle, status: "triage" });
  Object.assign(world.server.state.admission, {
    waiting: [waiting],
    trees: [idle],
    blocked: [{ issue: blocked }],
  });
  expect((await world.walk()).slots).toMatchObject({ free: 2, pending: [] });
  expect(await world.wake(`triage on ${child}`)).toMatchObject({ action: "none" });
});

test("no row is missed when taken issues leave the list between two pages", async () => {
  const world = await newWorld();
  const keys = Array.from({ length: 300 }, () => world.add());
  for (const key of keys.slice(2, 250)) world.route(key);
  world.server.beforeRequest = () => {
    const unheard = world.server.issues.filter(
      ({ labels, status }) => labels.length > 0 && status === "todo",
    );
    for (const issue of unheard) world.server.admit(issue);
  };
  const { taken, skipped } = await world.fill();
  expect(keysOf(taken)).toEqual([keys[0], keys[1], keys[250]]);
  expect(skipped).toHaveLength(248);
});

test("an old server's bare array is the whole list", async () => {
  const world = await newWorld();
  const key = world.add({ priority: 2, route: "someone" });
  world.server.fail(/GET \/api\/v1\/issues$/, {
    answer: { json: [{ ...world.server.find(key), labels: ["bug"] }] },
  });
  expect(rowsOf((await world.walk()).skipped)).toEqual([[key, "routed"]]);
});

test("a request that gets no answer ends at its time limit", async () => {
  const world = await newWorld();
  vi.stubEnv("ADMISSION_HTTP_TIMEOUT", "0.05");
  world.server.beforeRequest = () => new Promise(() => {});
  await expect(world.walk()).rejects.toMatchObject({
    code: "daemon_unavailable",
    message: expect.stringContaining("within 0.05 s"),
  });
});

test("a redirect is not followed", async () => {
  const world = await newWorld();
  world.server.fail(2, {
    answer: { status: 307, raw: "", headers: { location: `${world.server.url}/moved` } },
  });
  await expect(world.walk()).rejects.toThrow("307");
  expect(world.requests()).toBe(2);
});

test("each token goes only to its own request, and no error repeats one", async () => {
  const world = await newWorld();
  await world.report({ post: true });
  const bearers = world.server.requests.map(({ line, headers }) => [
    line.includes("/api/") || line,
    headers.authorization,
  ]);
  expect(new Set(bearers.map(String))).toEqual(
    new Set([
      `true,Bearer ${TOKEN}`,
      `POST /legion/v1/grants,Bearer ${OPERATOR_TOKEN}`,
      "GET /legion/v1/state,",
      "POST /legion/v1/issues/status,",
    ]),
  );
  world.server.fail(/api/, {
    answer: { status: 401, json: { code: "BAD_TOKEN", error: `${TOKEN} has expired` } },
  });
  await expect(world.walk()).rejects.toThrow(/401: BAD_TOKEN: \*\*\* has expired$/);
});

test("without the operator's token, the report is posted and the call that parks its issue comes back", async () => {
  const world = await newWorld();
  vi.stubEnv("LEGION_OPERATOR_TOKEN", "");
  const call = { tool: "legion", arguments: { op: "set_status", issue: "SHOP-1", status: "icebox" } };
  expect(await world.report({ post: true })).toMatchObject({ posted: true, call });
  world.server.fail(/search/, { answer: { json: { results: [] } } });
  expect(await world.report({ post: true })).toMatchObject({ posted: false, call });
  expect(world.keys()).toHaveLength(1);
});

test.each([
  ["made by hand, label first", ["label s-1", "comment s-1", "label ada"], "ran-before"],
  ["made by hand, and undone before its comment", ["label s-1", "label ada", "comment s-1"], "ran-before"],
  ["finished by another session", ["comment s-1", "label s-2", "label ada"], "ran-before"],
  [
    "cut short, on an issue that a session had labelled",
    ["label s-2", "comment s-1", "label ada"],
    undefined,
  ],
  ["cut short, and then labelled by another session", ["comment s-1", "label s-2"], undefined],
])("a take that was %s", async (_title, steps, row) => {
  const world = await newWorld();
  const issue = world.server.find(world.add());
  for (const [step, id] of steps.map((text) => text.split(" "))) {
    const actor = { kind: id === "ada" ? "user" : "session", id };
    if (step === "label") world.server.record(issue, "issue.updated", actor, { changed: ["labels"] });
    else
      world.server.record(issue, "comment.created", actor, { body: "Legion took this issue: it is next." });
  }
  const { skipped, taken } = await world.fill();
  expect([skipped[0]?.row, taken.length]).toEqual([row, row ? 0 : 1]);
});
