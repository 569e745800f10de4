// A number in a comment may be a pull request's or an issue's.
import { expect, test } from "vitest";
import { referencesIn } from "../src/rules/pull-requests.ts";
import { githubWorld } from "./github-world.ts";
import { keysOf, rowsOf, scenario, withVerbs } from "./scenario.ts";

const newWorld = async () => withVerbs(await githubWorld());
const addPull = (world, number, repo = "acme/shop") =>
  world.hub.addIssue({ repo, number, pullRequest: { mergedAt: null } });

test.each([
  ["Fix is up in #77, waiting", ["#77"]],
  ["(Acme/API#7), #8/#9 and GH-10", ["acme/api#7", "#8", "#9", "#10"]],
  ["see api#7", ["api#7"]],
  ["It&#39;s #12ab at https://example.test/a#5, in SHOP-3", []],
])("the numbers in %j", (text, references) => {
  expect(referencesIn(text)).toEqual(references);
});

scenario("a number that is called a pull request skips the issue", async (world) => {
  const keys = ["Opened a pull request: acme/shop#77", "PR acme/shop#77 is up"].map((text) => {
    const key = world.add();
    world.say(key, "ada", text);
    return key;
  });
  expect(rowsOf((await world.fill()).skipped)).toEqual(keys.map((key) => [key, "pull-request"]));
});

scenario("a number that cannot be identified is left to the caller's judgement", async (world) => {
  const key = world.add();
  world.say(key, "ada", "Fix is up in #77, waiting for review");
  world.say(key, "ada", "Thanks.");
  const remarks = [{ author: "ada", text: "Fix is up in #77, waiting for review" }];
  expect(await world.fill()).toMatchObject({
    taken: [],
    candidates: [{ key, judge: [{ row: "pull-request", references: ["#77"], remarks }] }],
  });
  expect((await world.take([key])).taken).toEqual([key]);
});

test("GitHub says which numbers are pull requests, and which only issues", async () => {
  const world = await newWorld();
  const texts = [
    "Fix is up in #77",
    "Long ago, in #70",
    "See #1 and acme/api#5",
    "See #1",
    "Duplicate of acme/shop#2?",
  ];
  const keys = texts.map(() => world.add());
  for (const [place, key] of keys.entries()) world.say(key, "ada", texts[place]);
  for (let number = 70; number < 175; number++) addPull(world, number);
  addPull(world, 5, "acme/api");
  const { skipped, taken } = await world.fill();
  expect(skipped.map(({ pull_requests }) => pull_requests)).toEqual(
    ["shop/pull/77", "shop/pull/70", "api/pull/5"].map((path) => [
      { url: `https://github.com/acme/${path}`, state: "open" },
    ]),
  );
  expect(keysOf(taken)).toEqual(keys.slice(3));
  expect(rowsOf((await world.take([keys[1]])).skipped)).toEqual([[keys[1], "pull-request"]]);
});

test("a lookup that fails, or more numbers than one holds, is never a pass", async () => {
  const world = await newWorld();
  const key = world.add();
  const others = Array.from({ length: 51 }, () => world.add({ status: "backlog" }));
  world.say(key, "ada", others.join(" "));
  expect((await world.fill()).candidates).toMatchObject([{ judge: [{ references: others.slice(50) }] }]);
  world.hub.beforeRequest = ({ body }) => /Numbered/.test(body?.query) && world.hub.fail(0);
  expect(rowsOf((await world.fill()).skipped)).toEqual([[key, "unreadable"]]);
});

test("3 slots are filled from 2,000 issues in 30 requests when all ten have numbers in comments", async () => {
  const world = await newWorld();
  const keys = Array.from({ length: 2000 }, () => world.add());
  for (const [place, key] of keys.slice(0, 7).entries())
    world.say(key, "ada", `Up in #${addPull(world, 3000 + place).number}`);
  for (const [place, key] of keys.slice(7, 10).entries())
    world.say(key, "ada", `See #${20 + place} and #${30 + place}`);
  expect(keysOf((await world.fill()).taken)).toEqual(keys.slice(7, 10));
  expect(world.requests()).toBeLessThanOrEqual(30);
});
