import { existsSync, symlinkSync } from "node:fs";
import { preparationSchema } from "@watchbill/shared/schemas/preparation";
import { preparation } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { desk } from "./fixtures.ts";

const KEY = ["decision", "a"];
const standing = { kind: "hold", owner: "x", release: { manual: "ask" }, evidence: "y" };
const option = { label: "A", text: "t", ramification: "r" };

test.each([
  [true, { question: 'Is "a. b." or `c? d` or “e. f” v1.2?' }],
  [true, { options: [], on_apply: "", recommendation: { no_lean: "held" }, standing }],
  [true, { gate_facts: { executed: { held: false, evidence: "" } }, cites: { tasks: ["14.2"] } }],
  [false, { question: "One. Two?" }],
  [false, { options: [], recommendation: { no_lean: "none" } }],
  [false, { on_apply: " " }],
  [false, { options: [option, option] }],
  [false, { options: [{ ...option, extra: 1 }] }],
  [false, { recommendation: { option: "Z", evidence_chain: "e" } }],
  [false, { recommendation: { option: "A", evidence_chain: "e", no_lean: "n" } }],
  [false, { gate_facts: { executed: { held: true, evidence: " " } } }],
  [false, { standing: { ...standing, release: { manual: "m", escalation_closed: "esc-1-1" } } }],
  [false, { cites: { escalations: ["14"] } }],
  [false, { item: ["esc", "esc-1-1"] }],
  [false, { prepared_at: "today" }],
])("valid is %s for %j", (valid, fields) => {
  expect(preparationSchema.safeParse(preparation(KEY, fields)).success).toBe(valid);
});

test("record keeps the newest, spells out defaults, and writes nothing of a refused batch", async () => {
  const { box, cli } = desk({ "data/sitting/.keep": "" });
  const record = (value) => cli(["record", "--from", "-"], { input: `\ufeff${JSON.stringify(value)}\r\n` });
  const path = box.path("data/sitting/preparation.json");
  const restart = preparation(KEY, { options: [{ ...option, action: "restart" }] });
  expect((await record([preparation(["decision", "b"]), restart])).lines).toEqual([
    `recorded; 2 preparation(s) in ${path}`,
  ]);
  const before = box.read(path);
  expect(JSON.parse(before).preparations[0]).toMatchObject({
    item: KEY,
    options: [{ text: "t [action: restart]" }],
    cites: { escalations: [], tasks: [] },
    gate_facts: { ruling: { held: null, evidence: "", source_kind: "" }, pins_recovery: null },
    standing: null,
  });

  expect((await record(preparation(KEY, { prepared_at: "2026-03-02T06:00:00+01:00" }))).stderr).toContain(
    "newer",
  );
  const refused = await record([preparation(["decision", "c"]), preparation(KEY, { question: "" })]);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("preparation 2: question") });
  expect(box.read(path)).toBe(before);
});

test("a corrupt store fails record, and is a shortfall in the brief", async () => {
  const { cli, park, present, box } = desk({
    "data/sitting/preparation.json": "[",
    "p.json": preparation(KEY),
  });
  park("a");
  expect((await cli(["record", "--from", "p.json"])).exitCode).toBe(2);
  expect(box.read("data/sitting/preparation.json")).toBe("[");
  expect(await present()).toMatchObject({ shortfalls: [{ source: "preparation" }], numbered: [{ id: "a" }] });
});

test("the nightly run may only read a brief and record from its inbox", async () => {
  const { box, cli } = desk({ "inbox/p.json": preparation(KEY), "outside.json": preparation(KEY) });
  symlinkSync("../outside.json", box.path("inbox/link.json"));
  const confined = async (...args) =>
    (await cli(args, { env: { SITTING_NIGHTLY_CONFINED: "inbox" } })).exitCode;
  expect(await confined("brief")).toBe(0);
  expect(existsSync(box.fleet)).toBe(false);
  expect(await confined("record", "--from", "inbox/p.json")).toBe(0);
  for (const args of [
    ["answer", "1=A"],
    ["brief", "--ledger", "l.json"],
    ["brief", "--apply-closes"],
    ["record", "--from", "-"],
    ["record", "--from", "inbox/link.json"],
    ["record", "--from", "inbox/p.json", "--preparation", "elsewhere.json"],
  ]) {
    expect(await confined(...args), args.join(" ")).toBe(2);
  }
});
