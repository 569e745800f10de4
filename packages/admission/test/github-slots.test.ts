import { expect, test } from "vitest";
import { githubWorld } from "./github-world.ts";
import { withVerbs } from "./scenario.ts";

const relabel =
  (...labels) =>
  (hub, issue) =>
    hub.setLabels(issue, labels);
const ADMIT = relabel("admitted", "status:todo");

test.each([
  ["out of triage", { status: "triage", labels: ["admitted"] }, ADMIT],
  ["out of the backlog", { status: "backlog", labels: ["admitted"] }, ADMIT],
  ["by losing its status", { status: "triage", labels: ["admitted"] }, relabel("admitted")],
  ["by a person's label", { status: "needs-info" }, ADMIT],
  [
    "by being reopened",
    { state: "closed", labels: ["admitted"] },
    (hub, issue) => hub.setState(issue, "open"),
  ],
])("an older issue that comes %s waits behind those that run", async (_title, fields, arrive) => {
  const world = withVerbs(await githubWorld());
  world.setCap(2);
  const [late, ...running] = [world.add(fields), world.add(), world.add()];
  await world.fill();
  arrive(world.hub, world.at(late));
  world.setLabels(running[0], ["admitted", "bug"]);
  expect((await world.walk()).slots).toMatchObject({ active: running, waiting: [late] });

  world.close(running[0], Date.now());
  const before = world.requests();
  expect((await world.walk()).slots).toMatchObject({ active: { length: 2 }, waiting: [] });
  expect(world.requests() - before).toBe(1);
});
