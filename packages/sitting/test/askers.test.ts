// Questions that agents asked, as the person sees and answers them.
import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { desk, MAIN } from "./fixtures.ts";

function shop() {
  const { box, ...rest } = desk();
  box.repository();
  const as = (session, args) => box.run("watchbill", args, { env: { CLAUDE_CODE_SESSION_ID: session } });
  const options = ["--option", "Linux", "--option", "macOS", "--option", "Windows"];
  return {
    ...rest,
    box,
    as,
    person: (...args) => box.run("watchbill", args),
    ask: async (session, question, ...flags) =>
      (await as(session, ["ask", question, ...options, ...flags])).json.id,
  };
}

test("the same question is shown once, and a range gives each asker its own answer", async () => {
  const { as, ask, cli, person, text } = shop();
  const ids = [await ask("s-aaaaaa", "Build for?", "--recommend", "B"), await ask("s-bbbbbb", "Build for?")];
  await ask("s-aaaaaa", "Ship to?");
  const brief = await text();
  expect(brief).toMatch(
    /### 1\..*Claude Code aaaaaa on main.*not waiting.*### 2\..*Claude Code bbbbbb.*### 3\./s,
  );
  expect(brief.match(/\*\*B\.\*\* macOS.*/g)).toEqual([
    "**B.** macOS — recommended by the asker of 1",
    "**B.** macOS",
  ]);
  expect((await cli(["brief", "--json"])).json.live).toMatchObject([
    { same_as: [2], asker_recommends: "B", asker: { waiting: false } },
    { same_as: [1], asker_recommends: null },
    { same_as: [] },
  ]);

  expect((await person("answer", "1-2=c")).json.results).toMatchObject(
    ids.map((id) => ({ id, status: "applied" })),
  );
  expect((await as("s-bbbbbb", ["wait", ids[1]])).json.choices).toEqual([{ label: "C", text: "Windows" }]);
  expect(await text()).toMatch(
    /## Answered, not yet done\n\n- \*\*1\.\*\* .*aaaaaa.*\n\n## Done\n\n- \*\*2\.\*\*/,
  );
  await as("s-aaaaaa", ["wait", ids[0]]);
  expect(await text()).not.toContain("not yet done");
});

test("several options are taken only where the asker allows them", async () => {
  const { answer, as, ask, text } = shop();
  const id = await ask("s", "Build for?", "--multi");
  await ask("s", "Ship to?");
  expect(await text()).toContain("Choose one or several, as in 1=A,B");
  expect(await answer("1=A,Z", "2=A,C")).toMatchObject([{ code: "unknown_label" }, { code: "one_option" }]);
  expect(await answer("1=c, A:not ARM")).toMatchObject([{ status: "applied" }]);
  expect(await answer("1=A,C:not ARM")).toMatchObject([{ status: "already_applied" }]);
  expect((await as("s", ["wait", id])).json).toMatchObject({
    resolution: "A: Linux\nC: Windows\n\nNote: not ARM",
    choices: [{ label: "A" }, { label: "C" }],
    note: "not ARM",
  });
});

test("an answer can be changed until it is collected, and history keeps both", async () => {
  const { as, ask, person, present } = shop();
  const id = await ask("s-aaaaaa", "Build for?");
  await present();
  await person("answer", "1=A");
  expect((await person("answer", "1=B")).exitCode).toBe(3);
  expect((await person("answer", "--change", "1=B:sorry")).exitCode).toBe(0);
  const history = async (...args) => (await person("history", ...args, "--json")).json;
  expect(await history()).toMatchObject([{ id, collected: false, replaced: [{ resolution: "A: Linux" }] }]);

  expect((await as("s-aaaaaa", ["wait", id])).json).toMatchObject({
    choices: [{ label: "B" }],
    note: "sorry",
  });
  expect(await person("answer", "--change", "1=C")).toMatchObject({
    exitCode: 1,
    json: { error: expect.stringMatching(/Claude Code aaaaaa.* since 20\d\d-/) },
  });
  expect(await history("BUILD sorry", "--project", "Shop", "--since", "1d")).toMatchObject([
    { question: "Build for?", surface: "answer", answered_by: expect.stringContaining("@"), collected: true },
  ]);
  for (const args of [
    ["build", "deploy"],
    ["--project", "till"],
    ["--since", "2999-01-01"],
  ]) {
    expect(await history(...args)).toEqual([]);
  }
});

test("an answer that is changed days later is among the recent ones", async () => {
  const { box, file, present, send } = desk();
  file("esc-1-1");
  await present();
  await box.run("rm", [`${MAIN}/esc-1-1.json`]);
  const closed = { status: "resolved", resolution: "A: Keep it", resolved_at: "2020-01-01T00:00:00Z" };
  file("esc-1-1", closed, `${MAIN}/archive/2020-01-01`);
  await present();
  await send([{ number: 1, kind: "option", label: "B", note: "" }], { change: true });
  expect((await box.run("watchbill", ["history", "--since", "2021-01-01", "--json"])).json).toMatchObject([
    { resolution: "B: Drop it" },
  ]);
});

test("a changed answer reaches the members of a cluster, and its decision", async () => {
  const { answer, decision, file, present, record, send } = desk();
  file("esc-1-1", { level: 0 });
  file("esc-2-1", { members: ["esc-1-1"] });
  await present();
  await answer("1=A");
  const change = () => send([{ number: 1, kind: "dismiss", note: "moot" }], { change: true });
  expect(await change()).toMatchObject([{ status: "applied" }]);
  expect(await change()).toMatchObject([{ status: "already_applied" }]);
  for (const id of ["esc-1-1", "esc-2-1"]) {
    expect(record(id)).toMatchObject({ status: "dismissed", resolution: "Dismissed: moot" });
  }
  expect(decision("shop-esc-2-1")).toMatchObject({
    state: "dropped",
    closing_evidence: expect.stringContaining("moot"),
  });
});

test("history lists questions and plain decisions, newest first, whoever closed them", async () => {
  const { answer, box, file, park, present } = desk();
  file("esc-1-1", {
    status: "resolved",
    resolution: "Mine",
    resolved_by: "steward",
    resolved_at: "2026-01-05T10:00:00Z",
  });
  park("ship");
  await present();
  await answer("1=:On Monday");
  expect((await box.run("watchbill", ["history"])).stdout).toMatch(
    /^Decide ship\n {2}On Monday\n.*\n\nAbout 1-1\n {2}Mine\n {2}2026-01-05 10:00 UTC · shop · esc-1-1 · by steward\n$/,
  );
});

test("a project's earlier answer to the same question, or nearly, is shown and not chosen", async () => {
  const { answer, box, file, present, record, text } = desk();
  file("esc-1-1", { summary: "Drop the old orders table now?" });
  await present();
  await answer("1=B");
  file("esc-2-1", { summary: "drop the old orders table" });
  file("esc-3-1", { summary: "Drop the users index?" });
  file("esc-4-1", { summary: "Drop the old orders table now?" }, `../till/${MAIN}`);
  const projectRoot = [".", "../till"].map((path) => box.path(path));
  expect((await present({ projectRoot })).numbered.map(({ earlier }) => earlier?.resolution)).toEqual([
    "B: Drop it",
    undefined,
    undefined,
  ]);
  expect(await text()).toMatch(
    /Answered before\*\* on 20\d\d-\d\d-\d\d, asked "Drop the old orders table now\?": B/,
  );
  expect(record("esc-2-1").status).toBe("pending");
});

test("a question whose queue has gone is a shortfall, and is not done", async () => {
  const { box, file, present } = desk();
  file("esc-1-1");
  await present();
  renameSync(box.path("data"), box.path("elsewhere"));
  const { done, shortfalls } = await present();
  expect([done, shortfalls.map(({ path }) => path)]).toEqual([[], [box.path(MAIN)]]);
  renameSync(box.path("elsewhere"), box.path("data"));
  expect(await present()).toMatchObject({ numbered: [{ number: 1 }], shortfalls: [] });
});

test("a withdrawn member is not taken for an answer to its cluster", async () => {
  const { box, as, ask, text } = shop();
  const ids = [await ask("s-a", "Build for?"), await ask("s-b", "Ship to?")];
  const cluster = "promote --task-id 9 --agent-role watcher --root-cause os --summary Where?".split(" ");
  await box.run("escalation-queue", [...cluster, ...ids.flatMap((id) => ["--member-ids", id])]);
  await as("s-a", ["withdraw", ids[0]]);
  const brief = await text();
  expect(brief).toContain("Where?");
  expect(brief).not.toContain("answered already");
  expect((await box.run("queue-audit", ["member-chain"])).stdout).toContain("total: 0 pending");
});

test("an answer in invisible characters is asked back", async () => {
  const { ask, person } = shop();
  await ask("s-a", "Build for?");
  await person();
  expect((await person("answer", "1=:\u200b")).exitCode).toBe(3);
});
