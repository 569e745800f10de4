import { expect } from "vitest";
import { keysOf, rowsOf, scenario } from "./scenario.ts";

const REFUSED = { answer: { status: 403, json: { message: "no", code: "FORBIDDEN" } } };

scenario("a take keeps the other labels, and a second one changes nothing", async (world) => {
  const key = world.add({ labels: ["bug", "it's $(odd)"] });
  expect(await world.take([key, key])).toMatchObject({ taken: [key], skipped: [] });
  expect(await world.take([key])).toMatchObject({ taken: [], already_taken: [key], skipped: [] });
  expect(world.labelsOf(key)).toEqual(["bug", "it's $(odd)", world.label]);
  expect(world.writes()).toHaveLength(2);
});

for (const [assignee, designGate, sentence] of [
  [
    "ada",
    "root-issues",
    "Assigned to ada: expect questions about this work and a request for design approval.",
  ],
  ["ada", "off", "Assigned to ada: expect questions about this work."],
  [
    undefined,
    "root-issues",
    "Unassigned: questions about this work and a request for design approval would reach nobody.",
  ],
  [undefined, undefined, "Unassigned: questions about this work would reach nobody."],
]) {
  scenario(`the comment for assignee ${assignee} and gate ${designGate}`, async (world) => {
    const key = world.add({ assignee });
    await world.take([key], { designGate });
    expect(world.postsOn(key)).toEqual([expect.stringContaining(sentence)]);
    expect(world.postsOn(key)[0]).toContain(`remove the ${world.label} label`);
  });
}

scenario("a take refuses what is not in todo, and what no slot is left for", async (world) => {
  world.setCap(1);
  const [parked, first, second] = [world.add({ status: "backlog" }), world.add(), world.add()];
  expect(rowsOf((await world.take([parked, first, second])).skipped)).toEqual([
    [parked, "status"],
    [second, "no-slot"],
  ]);
  expect(rowsOf((await world.take([second])).skipped)).toEqual([[second, "no-slot"]]);
  expect(world.handedOver()).toEqual([first]);
});

scenario("a take that a person undid is never made again", async (world) => {
  const key = world.add();
  await world.fill();
  world.setLabels(key, []);
  expect((await world.fill()).skipped).toMatchObject([{ key, row: "ran-before", tell: true }]);
});

scenario("a change made after the list was read is respected", async (world) => {
  const [relabelled, routed] = [world.add(), world.add()];
  world.server.beforeRequest = ({ line, path }) => {
    if (!world.lines.history.test(line ?? path) || world.labelsOf(relabelled).length > 0) return;
    world.setLabels(relabelled, ["new"]);
    world.route(routed);
  };
  expect(rowsOf((await world.fill()).skipped)).toEqual([[routed, "routed"]]);
  expect(world.labelsOf(relabelled)).toEqual(["new", world.label]);
});

scenario("a label that someone adds while the comment is posted is kept", async (world) => {
  const key = world.add();
  world.server.beforeRequest = ({ line, method, path }) =>
    world.lines.comment.test(line ?? `${method} ${path}`) && world.setLabels(key, ["late"]);
  await world.fill();
  expect(world.labelsOf(key)).toEqual(["late", world.label]);
});

scenario("a comment that got no reply is not said to have left the issue untouched", async (world) => {
  const key = world.add();
  world.server.fail(world.lines.comment);
  expect((await world.take([key])).failed).toMatchObject([{ key, left: "unknown" }]);
  expect(world.handedOver()).toEqual([]);
});

scenario("a refused comment changes nothing, and stops the takes after it", async (world) => {
  const keys = [world.add(), world.add()];
  world.server.fail(world.lines.comment, REFUSED);
  expect(await world.take(keys)).toMatchObject({
    failed: [{ key: keys[0], left: "untouched" }],
    not_tried: [keys[1]],
  });
  expect(world.writes()).toHaveLength(1);
});

scenario("a refused label says truly what it left", async (world) => {
  const key = world.add();
  world.server.fail(world.lines.label, REFUSED);
  const { failed, stopped } = await world.fill();
  expect([stopped, failed[0].left, world.postsOn(key).length]).toEqual(
    world.deletesComments ? ["failed", "untouched", 0] : ["failed", "announced", 1],
  );
  world.server.recover();
  expect(keysOf((await world.fill()).taken)).toEqual([key]);
  expect(world.postsOn(key)).toHaveLength(1);
});

for (const write of ["comment", "label"]) {
  scenario(`a ${write} whose reply is lost still counts`, async (world) => {
    const key = world.add();
    world.server.fail(world.lines[write], { when: "after" });
    expect(await world.take([key])).toMatchObject({ taken: [key], failed: [] });
    expect(world.writes()).toHaveLength(2);
  });
}

for (const when of ["before", "after"]) {
  for (const outage of [false, true]) {
    const fault = `${outage ? "an outage from" : "a fault at"} any request, ${when} it takes effect`;
    scenario(
      `${fault}, starts nothing unannounced, and the next walk finishes`,
      async (undisturbed, fresh) => {
        const arrange = (world) => world.setCap(2) && [1, 2, 3].map(() => world.add({ priority: 0 }));
        arrange(undisturbed);
        await undisturbed.fill();
        for (let place = 1; place <= undisturbed.requests(); place++) {
          const world = await fresh();
          arrange(world);
          world.server.fail(place, { when, outage });
          const { taken = [], failed = [] } = await world.fill().catch((error) => {
            expect(error.code).toMatch(/_unavailable$/);
            return {};
          });
          const inDoubt = keysOf(failed.filter(({ left }) => left === "unknown"));
          expect(world.handedOver().filter((key) => !inDoubt.includes(key))).toEqual(keysOf(taken));
          for (const key of world.handedOver()) expect(world.postsOn(key)).toHaveLength(1);

          world.server.recover();
          await world.fill();
          expect(world.handedOver()).toHaveLength(2);
          for (const key of world.keys()) {
            expect(world.postsOn(key), `request ${place}`).toHaveLength(
              Number(world.handedOver().includes(key)),
            );
          }
        }
      },
    );
  }
}

scenario("a take that was cut short is finished after people have changed other labels", async (world) => {
  const key = world.add();
  world.server.fail(world.lines.label);
  await world.take([key]);
  world.server.recover();
  world.setLabels(key, ["bug"]);
  world.setLabels(key, ["bug", "docs"]);
  expect(await world.take([key])).toMatchObject({ taken: [key], skipped: [] });
  expect(world.postsOn(key)).toHaveLength(1);
});
