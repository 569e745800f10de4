// The built binary, with real gh and real HTTP between it and the stand-ins.
import { readdirSync } from "node:fs";
import { needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { OPERATOR_TOKEN, TOKEN } from "./dispatch-stand-in.ts";
import { dispatchWorld } from "./dispatch-world.ts";
import { githubWorld } from "./github-world.ts";
import { scenario } from "./scenario.ts";

async function cliFor(world) {
  const box = await world.box();
  return { box, run: (args, options) => box.run("admission", args, options) };
}

needs("gh", "admission", () => {
  scenario("a controller's day", async (world) => {
    const triaged = world.add({ status: "triage", labels: [world.label] });
    const merged = world.add();
    world.say(merged, "ada", world.pull("merged"));
    const free = world.add();
    const { box, run } = await cliFor(world);

    expect(await run(["start"])).toMatchObject({
      exitCode: 0,
      json: { triage: [{ key: triaged }], report_due: true },
    });
    expect(await run(["set-status", triaged, "todo"])).toMatchObject({ exitCode: 0, json: { done: true } });
    const routed = await run(["route", "-", "--scope", "all", "--take"], {
      input: `slot-free on ${merged}\n`,
    });
    expect(routed.json.walk).toMatchObject({ slots: { free: 2 }, taken: [{ key: free }] });
    expect(await run(["take", free, merged])).toMatchObject({
      exitCode: 1,
      json: { already_taken: [free], code: "skipped", error: expect.stringMatching(/merged$/) },
    });
    const { json } = await run(["report", "--post", "--walk", "-"], { input: routed.stdout });
    expect(world.postsOn(json.issue)).toEqual([expect.stringContaining("pull-request 1")]);
    expect(readdirSync(box.fleet, { recursive: true }).filter((name) => !name.includes(".lock"))).toEqual([
      "admission",
    ]);
  });

  scenario("runs that race cannot overfill the cap, though no daemon hears of any take", async (world) => {
    world.setCap(2);
    const keys = [1, 2, 3, 4, 5].map(() => world.add());
    const { run } = await cliFor(world);
    const fill = ["walk", "--scope", "all", "--take"];
    await Promise.all([fill, ["take", keys[4]], fill, ["take", keys[3], keys[0]]].map((args) => run(args)));
    expect(world.handedOver()).toHaveLength(2);
    expect(keys.flatMap(world.postsOn)).toHaveLength(2);
  });

  scenario("a wake that needs no state still gets its action in an outage", async (world) => {
    const key = world.add();
    const { run } = await cliFor(world);
    world.server.fail(/./);
    for (const [wake, action] of [
      ["message", "answer-first"],
      [`mention on ${key}`, "answer"],
      ['{"from":"slack","channel_id":"C1"}', "answer"],
      ["agent-question", "judge"],
    ]) {
      expect(await run(["route", wake, "--slack-channel", "C1"])).toMatchObject({
        exitCode: 1,
        json: { action, unreadable: [{ reason: expect.stringContaining("502") }] },
      });
    }
    expect((await run(["route", "tick"])).json).toMatchObject({
      code: expect.stringMatching(/_unavailable$/),
    });
  });

  scenario("an outage between the two writes exits 1, and says how to finish", async (world) => {
    const key = world.add();
    const { run } = await cliFor(world);
    world.server.fail(world.lines.label, { outage: true });
    expect(await run(["walk", "--scope", "all", "--take"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`admission take ${key}`),
      json: { stopped: "failed", taken: [], failed: [{ key, left: "unknown" }] },
    });
    world.server.recover();
    expect(await run(["take", key])).toMatchObject({ exitCode: 0, json: { taken: [key] } });
    expect(world.postsOn(key)).toHaveLength(1);
  });
});

test("set-status prints the tool call without the operator's token, and uses a token file with one", async () => {
  const world = await dispatchWorld();
  const key = world.add();
  const { box, run } = await cliFor(world);
  box.write({ dispatch: `\ufeff${TOKEN}\r\n`, operator: `${OPERATOR_TOKEN}\n`, two: `${TOKEN}\n${TOKEN}` });
  Object.assign(box.env, {
    DISPATCH_TOKEN: undefined,
    LEGION_OPERATOR_TOKEN: undefined,
    DISPATCH_TOKEN_FILE: "dispatch",
  });
  expect(await run(["set-status", "shop-1", "icebox"])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('legion({ op: "set_status", issue: "SHOP-1", status: "icebox" })'),
    json: { done: false, call: { tool: "legion" } },
  });
  expect(world.writes()).toEqual([]);
  expect((await run(["set-status", key, "icebox", "--operator-token-file", "operator"])).exitCode).toBe(0);
  expect(world.statusOf(key)).toBe("icebox");

  const refused = await run(["walk"], { env: { DISPATCH_TOKEN_FILE: "two" } });
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.not.stringContaining(TOKEN) });
});

test("mistakes in a call are usage errors, and write nothing", async () => {
  const world = await dispatchWorld();
  const { run } = await cliFor(world);
  for (const [args, message, env] of [
    [["walk", "--take"], "--take needs --scope"],
    [["walk", "--cap", "9"], "--cap is for GitHub Issues"],
    [["walk"], "LEGION_DAEMON_URL is not set", { LEGION_DAEMON_URL: undefined }],
    [
      ["walk", "--repo", "acme/shop"],
      "Pass --cap",
      { DISPATCH_URL: undefined, LEGION_DAEMON_URL: undefined },
    ],
    [["take", "MILL-1"], "not an issue key of SHOP"],
    [["set-status", "SHOP-1", "done"], "todo, backlog, icebox"],
    [["route", "held"], "names no issue"],
  ]) {
    expect(await run(args, { env })).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
  expect([...world.writes(), ...world.hub.requests]).toEqual([]);
});

needs("gh", "attend-queue's binding", () => {
  test("an issue that waits under the binding's human label is not taken", async () => {
    const world = await githubWorld();
    const key = world.add();
    const { box, run } = await cliFor(world);
    world.hub.labels.push("hitl");
    await box.run("attend-queue", ["setup", "--human-label", "hitl"]);
    await box.run("attend-queue", ["escalate", "1", "--body", "May I?"]);
    expect((await run(["walk", "--scope", "all", "--take"])).json).toMatchObject({
      taken: [],
      skipped: [{ key, row: "designing", evidence: "it carries the hitl label" }],
    });
  });

  test.each([
    ["a broken one stops a take", "{", { exitCode: 1, json: { code: "bad_binding" } }],
    [
      "another tracker's is ignored",
      { schema_version: "1.0", provider: "jira", config: { lease_ttl_hours: 1 } },
      { exitCode: 0 },
    ],
  ])("%s", async (_title, binding, result) => {
    const world = await githubWorld();
    const key = world.add();
    const { box, run } = await cliFor(world);
    box.write({ ".work-item-tracker.json": binding });
    expect(await run(["take", key])).toMatchObject(result);
  });
});
