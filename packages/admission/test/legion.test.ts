import { expect, test } from "vitest";
import { dispatchWorld } from "./dispatch-world.ts";
import { keysOf, rowsOf, withVerbs } from "./scenario.ts";

test("nothing is taken while the project is paused", async () => {
  const world = withVerbs(await dispatchWorld());
  const key = world.add();
  const pause = { id: 1, since: "2026-03-01T09:00:00Z", by: { kind: "operator" }, reason: "An outage" };
  world.server.state.paused = { ...pause, waitsOn: [], held: [] };
  expect(await world.fill()).toMatchObject({
    stopped: "paused",
    slots: { free: 0, paused: { reason: "An outage" } },
  });
  expect(rowsOf((await world.take([key])).skipped)).toEqual([[key, "paused"]]);
  const tick = await (await world.box()).run("admission", ["route", "tick", "--scope", "all", "--take"]);
  expect([tick.json.reason, world.writes()]).toEqual(["the project is paused: An outage", []]);

  Object.assign(world.server.state, { paused: undefined, lastPause: pause });
  expect(keysOf((await world.fill()).taken)).toEqual([key]);
});

test("the report's issue is created beside one with a similar title", async () => {
  const world = await dispatchWorld();
  world.add({ title: "Shorten the Legion daily report" });
  expect((await (await world.box()).run("admission", ["report", "--post"])).exitCode).toBe(0);
  expect(world.postsOn("SHOP-2")).toEqual([expect.stringContaining("Daily report for")]);
});
