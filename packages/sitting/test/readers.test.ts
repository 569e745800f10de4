// An answer by number is checked against what its own reader was shown.
import { readWaiting } from "@watchbill/push/waiting";
import { presentView } from "@watchbill/questions/view/present";
import { needs, preparation, runOnTerminal } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { desk } from "./fixtures.ts";

const SWAPPED = {
  options: [
    { label: "A", text: "Drop it", ramification: "Task 14 breaks" },
    { label: "B", text: "Keep it", ramification: "Both stay in use" },
  ],
};

const READERS = {
  terminal: { who: "ann", process: 1, form: "terminal" },
  pager: { who: "ann", process: 1, form: "text" },
  window: { who: "ann", process: 2, form: "terminal" },
  script: { who: "ann", process: 3, form: "text" },
  "script's JSON": { who: "ann", process: 3, form: "json" },
  "other script": { who: "ann", process: 4, form: "text" },
  bob: { who: "bob", process: 1, form: "terminal" },
  agent: { who: "session:1", process: null, form: "text" },
  "agent's JSON": { who: "session:1", process: null, form: "json" },
  "other agent": { who: "session:2", process: null, form: "text" },
  docket: "screen",
};

test.each([
  ["pager", "script's JSON", "terminal", "changed"],
  ["pager", "script", "terminal", "changed"],
  ["pager", "agent", "terminal", "changed"],
  ["pager", "script's JSON", "script", "changed"],
  ["terminal", "window", "terminal", "changed"],
  ["terminal", "bob", "terminal", "changed"],
  ["terminal", "docket", "terminal", "changed"],
  ["script", "script's JSON", "script", "changed"],
  ["script", "other script", "other script", "changed"],
  ["script's JSON", "terminal", "script", "changed"],
  ["agent", "agent", "terminal", "changed"],
  ["agent", "script", "terminal", "changed"],
  ["agent", "other agent", "agent", "changed"],
  ["agent", "agent's JSON", "agent", "changed"],
  ["terminal", "script", "agent", "changed"],
  ["docket", "docket", "terminal", "changed"],
  ["terminal", "pager", "terminal", "applied"],
  ["window", "terminal", "terminal", "applied"],
  ["script", "terminal", "terminal", "applied"],
  ["script's JSON", "terminal", "window", "applied"],
  ["script's JSON", "script's JSON", "script", "applied"],
  ["script's JSON", "script", "script", "applied"],
  ["script", "script", "script", "applied"],
  ["terminal", "agent's JSON", "agent", "applied"],
  ["agent's JSON", "agent", "agent", "applied"],
  ["bob", "terminal", "terminal", "applied"],
])(
  "%s reads, the options are swapped, %s reads, and %s answers: %s",
  async (first, second, answerer, outcome) => {
    const { file, key, prepare, present, send } = desk();
    file("esc-1-1");
    await present({ audience: READERS[first] });
    prepare(preparation(key("esc-1-1"), SWAPPED));
    await present({ audience: READERS[second] });
    const answer = () =>
      send([{ number: 1, kind: "option", label: "A", note: "" }], { reader: READERS[answerer] });
    const [result] = await answer();
    expect(result.code ?? result.status).toBe(outcome);
    if (outcome === "applied") return;

    expect(result.message).toContain("(A: Drop it) (B: Keep it)");
    expect(await answer()).toMatchObject([{ code: "changed" }]);
    await present({ audience: READERS[answerer] });
    expect(await answer()).toMatchObject([{ message: "A: Drop it" }]);
  },
);

test("a preparer's JSON never counts as what a person read in a pager", async () => {
  const { box, cli, file, key, record } = desk();
  file("esc-1-1");
  await box.run("sh", ["-c", "prepare-sitting brief | cat"]);
  await cli(["record", "--from", "-"], { input: JSON.stringify(preparation(key("esc-1-1"), SWAPPED)) });
  await cli(["brief", "--json"]);
  expect(await cli(["answer", "1=A"])).toMatchObject({ exitCode: 3, json: { code: "changed" } });
  await cli(["brief"]);
  expect((await cli(["answer", "1=a"])).exitCode).toBe(0);
  expect(record("esc-1-1").resolution).toBe("A: Drop it");
});

test("a preparer's JSON is not the second reading that a person was asked for", async () => {
  const { file, present, send } = desk();
  const answer = () =>
    send([{ number: 1, kind: "option", label: "A", note: "" }], { reader: READERS.terminal });
  file("esc-1-1");
  await present({ audience: READERS.terminal });
  file("esc-1-1", { detail: "On production" });
  for (const _round of [1, 2]) {
    await present({ audience: READERS["script's JSON"] });
    expect(await answer()).toMatchObject([{ code: "changed" }]);
  }
});

test("a changed detail is a changed wording", async () => {
  const { answer, file, present } = desk();
  file("esc-1-1", { detail: "On staging" });
  await present();
  file("esc-1-1", { detail: "On production" });
  expect(await answer("1=B")).toMatchObject([{ code: "changed" }]);
});

test("an answer on record is dropped once its question or decision is reworded", async () => {
  const { apply, decision, file, key, park, prepare, present, record, resolveOnly } = desk();
  file("esc-1-1");
  park("ship");
  await present();
  await resolveOnly("1=A", "2=:yes");
  prepare(preparation(key("esc-1-1"), SWAPPED));
  park("ship", { text: "Cancel the release?" });
  expect(await apply()).toMatchObject([{ code: "changed" }, { code: "changed" }]);
  expect([record("esc-1-1").status, decision("ship").state]).toEqual(["pending", "open"]);
});

test("an answer on record keeps the preparation that it answered, from a store that apply does not name", async () => {
  const { box, cli, file, key } = desk();
  file("esc-1-1");
  box.write({ "own.json": { preparations: [preparation(key("esc-1-1"), SWAPPED)] } });
  await cli(["brief", "--preparation", "own.json"]);
  await cli(["resolve-answers", "--answer", "1=A", "--preparation", "own.json"]);
  expect((await cli(["apply"])).json.results).toMatchObject([{ status: "applied", message: "A: Drop it" }]);
});

test.each(["amendment", "preparation"])(
  "an %s that lands while the answer waits for its lock is seen",
  async (kind) => {
    const { answer, context, file, key, ledger, prepare, present, queue, record } = desk();
    file("esc-1-1");
    await present();
    let answering = null;
    await (await (await context()).storage.queues.at(queue)).write({ records: ["esc-1-1"] }, async () => {
      answering = answer("1=A");
      await expect.poll(() => ledger().entries[0].answer, { timeout: 30_000 }).toBeDefined();
      if (kind === "amendment") file("esc-1-1", { amendments: [{ summary: "Is it production?" }] });
      else prepare(preparation(key("esc-1-1"), SWAPPED));
    });
    expect(await answering).toMatchObject([{ status: "ask_back", code: "changed" }]);
    expect(record("esc-1-1")).toMatchObject({ status: "pending", triage_note: "" });
  },
);

test("a key and a wording's digest are enough, with no brief", async () => {
  const { context, file, key, send } = desk();
  file("esc-1-1");
  const { peekSitting } = await import("@watchbill/questions/sitting");
  const [{ digest }] = (await peekSitting(await context(), {})).numbered;
  const tap = (label, shown) =>
    send([{ key: key("esc-1-1"), shown, kind: "option", label, note: "" }], {
      surface: "phone",
      reader: undefined,
    });
  expect(await tap("A", "0".repeat(16))).toMatchObject([{ code: "changed" }]);
  expect(await tap("B", digest)).toMatchObject([{ status: "applied", message: "B: Drop it" }]);
  expect(await tap("A", digest)).toMatchObject([{ status: "closed_elsewhere" }]);
});

needs("script", "on a terminal", () => {
  test("the present wording leads, the change is marked, and the detail is formatted", async () => {
    const { box, file } = desk();
    const detail = "## Plan\n\n- **drop** `orders`\n\n| a | b |\n|---|---|\n| 1 | 2 |";
    file("esc-1-1", {
      summary: "Deploy to staging?",
      detail,
      amendments: [{ summary: "Deploy to production?" }],
    });
    const { stdout } = await runOnTerminal(box, "prepare-sitting brief");
    expect(stdout).toMatch(/1\. Deploy to production\?.*First asked as: Deploy to staging\?.*Plan.*drop/s);
    expect(stdout).not.toMatch(/##|\*\*|\|---/);
  });
});

test("a brief that never reached its reader does not count as read", async () => {
  const { box, file, key, prepare } = desk();
  file("esc-1-1");
  const run = (...args) => box.run("prepare-sitting", args);
  await run("brief");
  prepare(preparation(key("esc-1-1"), SWAPPED));
  const unread = box.start("prepare-sitting", ["brief"], { input: "" });
  unread.process.stdout.destroy();
  await unread.finished;
  expect((await run("answer", "1=A")).json.code).toBe("changed");

  await run("brief");
  expect((await run("answer", "1=A")).json.results[0].message).toBe("A: Drop it");
});

test.each(["brief", "brief --json"])(
  "a brief that is thrown away does not replace a %s that was read",
  async (brief) => {
    const { box, file } = desk();
    file("esc-1-1", { summary: "Drop the table?" });
    const script = `prepare-sitting ${brief}
escalation-queue amend esc-1-1 --summary "Keep the table?"
prepare-sitting brief >/dev/null
prepare-sitting answer 1=A; exit`;
    expect(await box.run("sh", ["-c", script])).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('"code":"changed"'),
    });
  },
);

test("a prepared question says that its record has more detail", async () => {
  const { cli, file, key, prepare } = desk();
  file("esc-1-1", { detail: "On production" });
  prepare(preparation(key("esc-1-1"), SWAPPED));
  expect((await cli(["brief"])).stdout).toMatch(/The record has more detail.*Drop it/s);
});

test("a cluster shows what each of its open members asks, in the brief and on a screen", async () => {
  const { cli, file, present } = desk();
  file("esc-1-1", { summary: "Drop prod?" });
  for (const id of ["esc-1-2", "esc-1-3"]) file(id, { summary: "Run tests?" });
  file("esc-1-4", { summary: "Old?", status: "resolved", resolution: "No" });
  file("esc-1-5", { summary: "Go ahead?", members: ["esc-1-1", "esc-1-2", "esc-1-3", "esc-1-4"] });
  expect((await cli(["brief"])).stdout).toMatch(/This also answers:.*Drop prod\?.*and 1 more: Run tests\?/s);
  expect(presentView(await present()).questions[0].asides).toEqual([
    { lead: "This also answers:", text: "esc-1-1: Drop prod?\nesc-1-2 and 1 more: Run tests?" },
  ]);
});

test("a cluster is asked back once a member that it listed is reworded", async () => {
  const { answer, file, present } = desk();
  file("esc-1-1", { summary: "Drop staging?" });
  file("esc-1-2", { summary: "Go ahead?", members: ["esc-1-1"] });
  await present();
  file("esc-1-1", { summary: "Drop staging?", amendments: [{ summary: "Drop production?" }] });
  expect(await answer("1=A")).toMatchObject([{ code: "changed" }]);
  await present();
  expect(await answer("1=A")).toMatchObject([{ status: "applied" }]);
});

test("a brief that saves nothing shows no number that could go to another question", async () => {
  const { cli, file } = desk();
  file("esc-1-1");
  await cli(["brief"]);
  file("esc-1-2");
  expect((await cli(["brief", "--peek"])).stdout.match(/^### \S+/gm)).toEqual(["### 1.", "### ?."]);
});

test("a push and a brief agree on the wording of a nested cluster with a reworded member", async () => {
  const { context, file, key, present } = desk();
  file("esc-1-1", { status: "resolved", resolution: "No", amendments: [{ summary: "Reworded?" }] });
  file("esc-1-2", { members: ["esc-1-1"] });
  file("esc-1-3", { members: ["esc-1-2"] });
  const { notices } = await readWaiting(await context(), [key("esc-1-3")]);
  const [{ digest }] = (await present()).numbered;
  expect([...notices.values()]).toMatchObject([{ wording: { digest } }]);
});
