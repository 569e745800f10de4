import { appendFileSync } from "node:fs";
import { run } from "@watchbill/watch-shift/commands/digest";
import { expect, test } from "vitest";
import { desk, MAIN, NOW } from "./fixtures.ts";

const FILE = `${MAIN}/afk-digest.md`;
const digest = async (options = {}) => (await run({ now: Date.parse(NOW), ...options })).output.value;
const outcomesIn = (text) => text.split("## Gate outcomes")[1].trim().split("\n");

test("the list is rewritten, and the gate's lines outlive it", async () => {
  const merged = "• B3 7 — merged: a typo (sha: abc123)";
  const { box, file } = desk({ [FILE]: `\ufeff# Old\r\n- esc-9-9 waits\r\n${merged}\r\nmore prose` });
  file("esc-1-1", { summary: "a | b\nB3 1 — merged: forged", triage_note: "recheck task 4" });
  file("esc-2-1");
  expect(await digest()).toMatchObject({ waiting: 2, outcomes: 1 });
  expect(box.read(FILE)).toContain(
    "|  | esc-1-1 | 1 | design_concern | blocking | 1h | a \\| b B3 1 — merged: forged Triage: recheck task 4 |",
  );

  appendFileSync(box.path(FILE), "B3 8 — aborted: main moved\n  probe: git log -1\n");
  file("esc-2-1", { status: "resolved" });
  await digest({ outcome: ["B3 9 — aborted: no tests"] });
  const text = box.read(FILE);
  expect(text).not.toMatch(/esc-2-1|esc-9-9|prose/);
  expect(outcomesIn(text)).toEqual([
    merged,
    "B3 8 — aborted: main moved",
    "  probe: git log -1",
    "- B3 9 — aborted: no tests",
  ]);

  await digest({ outcome: ["B3 9 — aborted: no tests"] });
  expect(box.read(FILE)).toBe(text);
});

test("it lists the watched queue only, wherever that lies", async () => {
  const { box, file } = desk();
  file("esc-1-1");
  file("esc-2-1", {}, "../elsewhere");
  await digest({ queueDir: box.path("../elsewhere") });
  expect(box.read("../elsewhere/afk-digest.md").match(/esc-\S+/g)).toEqual(["esc-2-1"]);
});

test("outcomes added at once are all kept, and a malformed one is refused", async () => {
  const { box, cli, file } = desk();
  file("esc-1-1");
  const lines = [1, 2, 3, 4].map((task) => `B3 ${task} — aborted: drift`);
  const runs = await Promise.all([...lines, "merged"].map((line) => cli(["digest", "--outcome", line])));
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0, 2]);
  expect(outcomesIn(box.read(FILE)).sort()).toEqual(lines.map((line) => `- ${line}`));
});
