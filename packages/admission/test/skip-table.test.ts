import { DAY } from "@watchbill/shared/time";
import { expect } from "vitest";
import { keysOf, rowsOf, scenario } from "./scenario.ts";

const parked = (world, fields = {}) => world.add({ status: "backlog", ...fields });

/** The row, the case, what makes it hold, and its evidence. */
const SKIPS = [
  ["label", "in another case", (w, key) => w.setLabels(key, [w.label.toUpperCase()]), /carries the/],
  ["children", "even a finished one", (w, key) => w.close(parked(w, { parent: key }), 0), /1 child$/],
  [
    "ancestor",
    "a labelled grandparent",
    (w, key) => w.setParent(key, parked(w, { parent: parked(w, { labels: [w.label] }) })),
    /ancestor \S+2 has/,
  ],
  [
    "ancestor",
    "a recorded parent",
    (w, key) => {
      const parent = parked(w);
      w.setParent(key, parent);
      w.record(parent, { phase: "done" });
    },
    /ancestor \S+2 has/,
  ],
  [
    "ancestor",
    "a cycle of parents",
    (w, key) => {
      const first = parked(w);
      w.setParent(first, parked(w, { parent: first }));
      w.setParent(key, first);
    },
    /cycle: \S+1 > \S+2 > \S+3 > \S+2$/,
  ],
  ["designing", "now", (w, key) => w.startDesign(key), /open ask|needs-design/],
  ["designing", "six days ago", (w, key) => w.revise(key, Date.now() - 6.5 * DAY), /6d ago/],
  ["ran-before", "by its history", (w, key) => w.ranEarlier(key), /daemon set|once carried/],
  ["ran-before", "by the state", (w, key) => w.record(key, { phase: "done" }), /state records/],
  ["claimed", "by a running session", (w, key) => w.claim(key, "s-9"), /s-9/],
  ["routed", "to someone", (w, key) => w.route(key), /reviewer/],
  ["pull-request", "linked", (w, key) => w.link(key, "open"), /pull\/\d+ open$/],
  ["pull-request", "named", (w, key) => w.say(key, "ada", `See [this](${w.pull("merged")}).`), /\d merged$/],
];

for (const [row, when, arrange, evidence] of SKIPS) {
  scenario(`${row}, ${when}: neither a walk nor a take takes it`, async (world) => {
    const key = world.add();
    arrange(world, key);
    const skip = { key, row, evidence: expect.stringMatching(evidence) };
    expect(await world.fill()).toMatchObject({
      taken: [],
      candidates: [],
      skipped: [skip],
      stopped: "exhausted",
    });
    expect(await world.take([key])).toMatchObject({ taken: [], skipped: [skip] });
    expect(world.writes()).toEqual([]);
  });
}

scenario("what only resembles a row is taken", async (world) => {
  world.setCap(9);
  const umbrella = parked(world);
  world.claim(umbrella, "coordinator");
  world.route(umbrella);
  const keys = [world.add({ parent: umbrella }), world.add(), world.add(), world.add({ assignee: "ada" })];
  world.claim(keys[1], "s-gone", { live: false });
  world.revise(keys[2], Date.now() - 7.1 * DAY);
  world.say(keys[3], "bob", `I am working on ${umbrella}, which is like this.`);
  expect(keysOf((await world.fill()).taken)).toEqual(keys);
});

scenario("pull requests are reported by state, and all but open ones need a person", async (world) => {
  const urls = ["open", "merged", "closed"].map((state) => world.link(world.add(), state));
  world.say(world.add(), "ada", "https://github.com/acme/hidden/pull/5");
  const { skipped } = await world.walk();
  expect(skipped.map(({ pull_requests, tell }) => [...pull_requests, tell])).toEqual([
    [{ url: urls[0], state: "open" }, false],
    [{ url: urls[1], state: "merged" }, true],
    [{ url: urls[2], state: "closed" }, true],
    [expect.objectContaining({ state: "unreadable", reason: expect.stringContaining("404") }), true],
  ]);
});

scenario("pull requests that cannot be looked up together are looked up one by one", async (world) => {
  for (const state of ["open", "merged"]) world.say(world.add(), "ada", world.pull(state));
  world.hub.query(/query PullStates/, () => null);
  const { skipped } = await world.walk();
  expect(skipped.map(({ pull_requests }) => pull_requests[0].state)).toEqual(["open", "merged"]);
});

scenario(
  "text that is not exactly a pull request's URL is skipped without being looked up",
  async (world) => {
    const texts = [
      "https://example.test/acme/api/pull/5",
      "https://github.com/acme/api/pull/5/files",
      "https://github.com/acme/../pull/5",
      "https://github.com/acme/api/pull/5'",
      "Fixed in PR #5",
    ];
    for (const text of texts) world.say(world.add(), "ada", text);
    const { skipped } = await world.walk();
    expect(skipped.map(({ pull_requests }) => pull_requests[0].reason)).toEqual(
      texts.map(() => "not a pull-request URL"),
    );
    expect(
      world.hub.requests.filter(({ path, body }) => path.includes("/pull") || /PullStates/.test(body?.query)),
    ).toEqual([]);
  },
);

scenario("assignee: their own words come back for judgement, and the slot is kept", async (world) => {
  world.setCap(2);
  const [doubtful, second, third] = [world.add({ assignee: "ada" }), world.add(), world.add()];
  world.say(doubtful, "Ada", "I will start on Monday.");
  const walked = await world.fill();
  expect(walked.candidates).toMatchObject([
    {
      key: doubtful,
      judge: [{ row: "assignee", remarks: [{ author: "Ada", text: "I will start on Monday." }] }],
    },
  ]);
  expect(world.handedOver()).toEqual([second]);

  expect(rowsOf((await world.walk({ skipAssigned: true })).skipped)).toContainEqual([doubtful, "assignee"]);
  expect(keysOf((await world.walk({ skip: [doubtful] })).candidates)).toEqual([third]);
  expect(keysOf((await world.fill({ unattended: true })).taken)).toEqual([third]);
  world.setCap(3);
  expect((await world.take([doubtful])).taken).toEqual([doubtful]);
});

scenario(
  "scope: words are judged by the caller, labels by the walk, and none takes nothing",
  async (world) => {
    const [plain, docs] = [world.add({ title: "Rework billing" }), world.add({ labels: ["Docs"] })];
    expect((await world.fill({ scope: "documentation only" })).candidates[0]).toMatchObject({
      judge: [{ row: "scope", scope: "documentation only", title: "Rework billing" }],
    });
    expect((await world.walk({ scope: undefined })).candidates[0].judge).toMatchObject([{ scope: null }]);
    expect(await world.fill({ scope: "none" })).toMatchObject({ stopped: "scope-none" });
    expect(rowsOf((await world.take([plain], { scope: "none" })).skipped)).toEqual([[plain, "scope"]]);
    await expect(world.fill({ scope: " " })).rejects.toThrow("--take needs --scope");
    expect(world.writes()).toEqual([]);

    expect(rowsOf((await world.fill({ scope: "label:docs, typo" })).skipped)).toEqual([[plain, "scope"]]);
    expect(world.handedOver()).toEqual([docs]);
  },
);

scenario("a row is found however far down a long history it is", async (world) => {
  const [named, ran] = [world.add(), world.add()];
  for (let count = 0; count < 210; count++) {
    world.say(named, "bob", "Any news?");
    world.setLabels(ran, [`round-${count}`]);
  }
  world.say(named, "bob", world.pull("open"));
  world.ranEarlier(ran);
  expect(rowsOf((await world.walk()).skipped)).toEqual([
    [named, "pull-request"],
    [ran, "ran-before"],
  ]);
});
