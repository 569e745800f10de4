import { expect } from "vitest";
import { keysOf, rowsOf, scenario } from "./scenario.ts";

const several = (world, count, fields = {}) => Array.from({ length: count }, () => world.add(fields));

scenario("candidates come by priority and then rank, and only from todo", async (world) => {
  for (const status of ["backlog", "triage", "icebox"]) world.add({ status, priority: 0 });
  const [none, low, first, second, top] = [undefined, 3, 1, 1, 0].map((priority) => world.add({ priority }));
  expect(keysOf((await world.walk({ limit: 9 })).candidates)).toEqual([top, first, second, low, none]);
  expect(await world.walk()).toMatchObject({ candidates: { length: 3 }, stopped: "enough" });
  expect(world.writes()).toEqual([]);
});

scenario("roots hold slots; their children, parked roots and triage do not", async (world) => {
  const labels = [world.label];
  const root = world.running();
  world.add({ labels, parent: world.add({ parent: root, status: "in_progress" }) });
  for (const status of ["backlog", "icebox", "triage"]) world.add({ labels, status });
  expect((await world.walk()).slots).toMatchObject({ cap: 3, active: [root], free: 2 });

  several(world, 3, { labels });
  world.add();
  expect(await world.fill()).toMatchObject({
    slots: { free: 0 },
    stopped: "no-slot",
    skipped: [],
    taken: [],
  });
});

scenario("handed-over issues that are each other's parent still hold slots", async (world) => {
  const first = world.add({ labels: [world.label] });
  world.setParent(first, world.add({ labels: [world.label], parent: first }));
  expect((await world.walk()).slots.free).toBe(1);
});

scenario("a walk crosses a page boundary, and reads no page beyond its need", async (world) => {
  for (const key of several(world, world.pageSize - 1)) world.route(key);
  const free = several(world, world.pageSize + 5);
  const walked = await world.fill();
  expect(keysOf(walked.taken)).toEqual(free.slice(0, 3));
  expect(walked.skipped).toHaveLength(world.pageSize - 1);
  const pages = world.server.requests.map(({ query }) => query.get("offset") ?? query.get("page"));
  expect(pages.filter((page) => Number(page) > 0)).toHaveLength(1);
});

scenario("the order holds when the priorities do not fit on one page", async (world) => {
  const bulk = several(world, world.pageSize + 1, { priority: 2 });
  for (const key of bulk.slice(1)) world.route(key);
  const [none, low, high, top] = [undefined, 3, 1, 0].map((priority) => world.add({ priority }));
  const { candidates, skipped } = await world.walk({ limit: 9 });
  expect(keysOf(candidates)).toEqual([top, high, bulk[0], low, none]);
  expect(keysOf(skipped)).toEqual(bulk.slice(1));
});

/** What the seven issues ahead of the three free ones are skipped for. */
const MIXES = {
  "one of each kind": (world, keys) => {
    world.add({ parent: keys[0], status: "backlog" });
    world.setParent(keys[1], world.add({ status: "backlog", labels: [world.label] }));
    world.revise(keys[2], Date.now());
    world.ranEarlier(keys[3]);
    world.claim(keys[4], "s-9");
    world.route(keys[5]);
    world.link(keys[6], "open");
  },
  "all found only in their history": (world, keys) => {
    for (const key of keys) world.ranEarlier(key);
  },
  "all with a linked pull request": (world, keys) => {
    for (const key of keys) world.link(key, "open");
  },
  "all with a pull request named in a comment": (world, keys) => {
    for (const key of keys) world.say(key, "bob", world.pull("merged"));
  },
};

for (const [mix, arrange] of Object.entries(MIXES)) {
  scenario(`3 slots are filled from 2,000 issues in 30 requests: ${mix}`, async (world) => {
    // With no priorities, every priority's list has to be asked for.
    const keys = several(world, 2000);
    arrange(world, keys.slice(0, 7));
    for (const key of keys.slice(7, 10)) world.say(key, "bob", "Yes please.");
    expect(keysOf((await world.fill()).taken)).toEqual(keys.slice(7, 10));
    expect(world.requests()).toBeLessThanOrEqual(30);
  });
}

scenario("an issue that cannot be read is skipped with the reason, and the walk goes on", async (world) => {
  const [child, next] = [world.add({ parent: world.add({ status: "backlog" }) }), world.add()];
  world.server.fail(/GET .*\/issues\/(SHOP-)?1$/);
  const walked = await world.fill();
  expect(walked.skipped).toMatchObject([
    { key: child, row: "unreadable", evidence: expect.stringContaining("502") },
  ]);
  expect(world.handedOver()).toEqual([next]);
});

scenario("an outage ends the walk early, and what was taken is still reported", async (world) => {
  const keys = several(world, 50);
  world.server.beforeRequest = () => world.handedOver().length > 0 && world.server.fail(1, { outage: true });
  const walked = await world.fill();
  expect(walked).toMatchObject({
    stopped: "failed",
    code: expect.stringMatching(/_unavailable$/),
    failed: [],
  });
  expect(keysOf(walked.taken)).toEqual([keys[0]]);
  expect(rowsOf(walked.skipped)).toEqual(keys.slice(1, 4).map((key) => [key, "unreadable"]));
});
