import { needs } from "@watchbill/testkit";
import { OUTSIDER, timestamp } from "@watchbill/testkit/github/index";
import { expect, test } from "vitest";
import { githubWorld } from "./github-world.ts";
import { keysOf, rowsOf, withVerbs } from "./scenario.ts";

needs("gh", "with attend-queue and default settings", () => {
  test("an answered issue is taken, and is taken again after its next answer", async () => {
    const world = withVerbs(await githubWorld());
    const { hub } = world;
    hub.labels.splice(0, hub.labels.length, "needs-human", "agent-ready", "work-class: scoped");
    const issue = hub.addIssue({ lastEditedAt: timestamp(Date.now() - 60_000) });
    const box = await world.box();
    const attend = async (...args) => expect((await box.run("attend-queue", args)).exitCode).toBe(0);
    const fill = async () =>
      keysOf((await box.run("admission", ["walk", "--scope", "all", "--take"])).json.taken);

    await attend("escalate", "1", "--body", "May I drop v1?");
    expect((await world.fill()).taken).toEqual([]);
    await attend("answer", "1", "--class", "scoped", "--body", "Yes.");
    expect(await fill()).toEqual(["acme/shop#1"]);

    // It keeps its slot for as long as it keeps the label.
    await attend("escalate", "1", "--body", "And v2?");
    expect((await world.walk()).slots.active).toEqual(["acme/shop#1"]);
    hub.setLabels(
      issue,
      issue.labels.filter((label) => label !== "admitted"),
    );
    await attend("answer", "1", "--body", "No.");
    expect(await fill()).toEqual(["acme/shop#1"]);

    hub.setLabels(
      issue,
      issue.labels.filter((label) => label !== "admitted"),
    );
    expect(rowsOf((await world.fill()).skipped)).toEqual([["acme/shop#1", "ran-before"]]);
  });
});

test("agent-ready is listed once, and does not outrank a status or a person's label", async () => {
  const world = withVerbs(await githubWorld());
  for (const label of [
    "status:backlog",
    "needs-human",
    "work-class: structural",
    "status:todo",
    "priority:0",
  ]) {
    world.hub.addIssue({ labels: ["agent-ready", label] });
  }
  const { candidates, skipped } = await world.walk();
  expect(keysOf(candidates)).toEqual(["acme/shop#5", "acme/shop#4"]);
  expect(skipped.map(({ row }) => row)).toEqual(["status", "designing", "designing"]);
});

test("a private member's lease counts, and a stranger's does not", async () => {
  const world = withVerbs(await githubWorld());
  world.hub.accounts.push({ login: "private", association: "CONTRIBUTOR", push: true });
  const keys = ["private", "private", OUTSIDER].map((author) => {
    const key = world.add();
    world.claim(key, author);
    world.at(key).comments[0].author = author;
    return key;
  });
  const { candidates, skipped } = await world.walk();
  expect([keysOf(candidates), skipped.map(({ row }) => row)]).toEqual([[keys[2]], ["claimed", "claimed"]]);
  expect(world.hub.requests.filter(({ path }) => path.endsWith("/permission"))).toHaveLength(2);
});
