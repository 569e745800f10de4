import { beginSitting } from "@watchbill/questions/ledger/begin";
import { emptyLedger, readLedger, renumber } from "@watchbill/questions/ledger/numbering";
import { ledgerSchema } from "@watchbill/shared/schemas/ledger";
import { DAY } from "@watchbill/shared/time";
import fc from "fast-check";
import { expect, test } from "vitest";
import { desk, NOW, numbers } from "./fixtures.ts";

const candidate = (id, severity = "info", age = 0) => ({ key: ["decision", id], severity, age, summary: id });
const census = (open) => ({ open, departureOf: () => "closed" });

test("new items are numbered by severity, then age, then key", () => {
  const open = [
    candidate("b"),
    candidate("a", "odd"),
    candidate("old", "info", 9),
    candidate("z", "urgent"),
    candidate("y", "blocking"),
  ];
  expect(renumber(emptyLedger(0), census(open), [], 0).entries.map(({ title }) => title)).toEqual([
    "z",
    "y",
    "old",
    "a",
    "b",
  ]);
});

test("two ledgers that look at each other never give one number two meanings", () => {
  const step = fc.tuple(fc.constantFrom(0, 1), fc.subarray([..."abcdefgh"]));
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const ledgers = [emptyLedger(0), emptyLedger(0)];
      const meanings = new Map();
      for (const [side, open] of steps) {
        ledgers[side] = renumber(
          ledgers[side],
          census(open.map((id) => candidate(id))),
          [ledgers[1 - side]],
          0,
        );
        for (const { number, title, state } of ledgerSchema.parse(ledgers[side]).entries) {
          expect(meanings.get(number) ?? title).toBe(title);
          expect(state).toBe(open.includes(title) ? "open" : "done");
          meanings.set(number, title);
        }
      }
      expect(new Set(meanings.values()).size).toBe(meanings.size);
    }),
  );
});

test("a session and the nightly ledger share their numbers", async () => {
  const { context, box, file, present } = desk();
  const [nightly, session] = ["nightly", "day"].map((name) => box.path(`data/sitting/ledger-${name}.json`));
  file("esc-1-1");
  await present({ ledger: nightly });
  await beginSitting(await context(), session, nightly, 0);
  file("esc-2-1");
  await present({ ledger: session });
  file("esc-3-1", { severity: "urgent" });
  for (const ledger of [nightly, session, undefined]) {
    expect(numbers((await present({ ledger })).numbered)).toEqual(["1 esc-1-1", "2 esc-2-1", "3 esc-3-1"]);
  }
});

test("in any order of briefs, sessions and the current ledger agree on every number", async () => {
  const { box, file, present } = desk();
  const ledgers = [
    undefined,
    ...["nightly", "a", "b"].map((name) => box.path(`data/sitting/ledger-${name}.json`)),
  ];
  const meanings = new Map();
  for (const [task, turn] of [2, 3, 0, 2, 1, 0, 3, 1, 2, 0].entries()) {
    // Each new item outranks the older ones, so ledgers that numbered alone would disagree.
    file(`esc-${task}-1`, { timestamp: `2026-03-01T07:${59 - task}:00Z` });
    for (const { number, id } of (await present({ ledger: ledgers[turn] })).numbered) {
      expect(meanings.get(number) ?? id).toBe(id);
      meanings.set(number, id);
    }
  }
  expect(meanings.size).toBe(10);
});

const entry = (key, number, fields = {}) => ({
  key,
  number,
  state: "open",
  first_presented_at: NOW,
  standing: null,
  done_at: null,
  answer_rounds: 0,
  first_answered_at: null,
  last_answered_at: null,
  ...fields,
});
const ledgerOf = (...entries) => ({ sitting_id: "s", started_at: NOW, next_number: 9, entries });

test("another program's ledger can be answered, unless the nightly one contradicts it", async () => {
  const { box, cli, file, key } = desk();
  file("esc-1-1");
  file("esc-2-1");
  const audit = entry(["audit", "d"], 3, { later: true });
  box.write({
    "day.json": ledgerOf(entry(key("esc-1-1"), 1), entry(key("esc-2-1"), 2), audit),
    "ledger-nightly.json": ledgerOf(entry(key("esc-7-1"), 2)),
  });
  const { json } = await cli([
    "resolve-answers",
    "--ledger",
    "day.json",
    "--answer",
    "1=A",
    "--answer",
    "2=A",
    "--json",
  ]);
  expect(json).toMatchObject({ resolved: [{ record: "esc-1-1" }], ask_back: [{ code: "two_meanings" }] });
  expect(box.readJson("day.json").entries[2]).toEqual(audit);
});

test.each(["nightly", "day"])(
  "a brief does not hide that the %s ledger gives a number another meaning",
  async (name) => {
    const { answer, box, file, key, present } = desk();
    file("esc-1-1");
    await present();
    box.write({ [`data/sitting/ledger-${name}.json`]: ledgerOf(entry(key("esc-7-1"), 1)) });
    await present({ now: Date.parse(NOW) + 1000 });
    expect(await answer("1=A")).toMatchObject([
      { code: "two_meanings", message: expect.stringMatching(/esc-1-1.*esc-7-1/) },
    ]);
    expect(await answer("1=A")).toMatchObject([{ status: "applied" }]);
  },
);

test("a page's answer misses a like question that has since been given its number", async () => {
  const { context, send, box, file, present } = desk();
  file("esc-2-1", { summary: "Proceed?" });
  const [{ shown }] = (await present()).numbered;
  file("esc-1-1", { summary: "Proceed?" });
  await beginSitting(await context(), box.path(box.fleet, "sitting/ledger.json"), undefined, 0);
  const answer = { number: 1, kind: "option", label: "A", note: "", shown };
  expect(await send([answer])).toMatchObject([{ id: "esc-1-1", code: "changed" }]);
});

test("new-sitting carries open entries with their answer counts reset, and warns of a missing seed", async () => {
  const answered = { answer_rounds: 2, first_answered_at: NOW, last_answered_at: NOW };
  const done = entry(["decision", "b"], 4, { state: "done", done_at: NOW });
  const { box, cli } = desk({ "seed.json": ledgerOf(entry(["decision", "a"], 3, answered), done) });
  const begin = (seed) => cli(["new-sitting", "--ledger", "new/l.json", "--seed", seed, "--now", NOW]);
  expect((await begin("seed.json")).lines).toEqual([
    `sitting-${NOW} at new/l.json: 1 item(s) carried from seed.json`,
  ]);
  expect(box.readJson("new/l.json")).toMatchObject({
    next_number: 9,
    entries: [entry(["decision", "a"], 3)],
  });
  expect(await begin("sede.json")).toMatchObject({
    exitCode: 0,
    lines: [`sitting-${NOW} at new/l.json: no seed`],
    stderr: expect.stringContaining("sede.json"),
  });
});

test.each([
  ["a repeated number", ledgerOf(entry(["decision", "a"], 1), entry(["decision", "b"], 1))],
  ["a repeated key", ledgerOf(entry(["decision", "a"], 1), entry(["decision", "a"], 2))],
  ["a counter behind its entries", ledgerOf(entry(["decision", "a"], 9))],
  ["done without a time", ledgerOf(entry(["decision", "a"], 1, { state: "done" }))],
  ["one answer time", ledgerOf(entry(["decision", "a"], 1, { last_answered_at: NOW }))],
  ["half a file", "{"],
])("%s is corruption", async (_title, content) => {
  const { context, box } = desk({ "l.json": content });
  await expect(readLedger(await context(), box.path("l.json"))).rejects.toThrow(
    expect.objectContaining({ code: "bad_ledger", exitCode: 2 }),
  );
});

test("a named ledger must exist for answers and the summary", async () => {
  const { cli } = desk();
  for (const verb of [["summary"], ["apply"], ["resolve-answers", "--answer", "1=A"]]) {
    expect(await cli([...verb, "--ledger", "none.json"])).toMatchObject({ exitCode: 2, stdout: "" });
  }
});

test("the summary leaves out standing items, and the current ledger forgets old ones", async () => {
  const { answer, cli, file, present } = desk();
  file("esc-1-1");
  file("esc-2-1", { pin_declared_by: ["x"] });
  await present();
  await answer("1=Z");
  await answer("1=A");
  expect((await cli(["summary"])).json).toEqual({
    started_at: NOW,
    items_presented: 1,
    items_answered: 1,
    first_answered_at: NOW,
    last_answered_at: NOW,
    answer_rounds: 2,
  });
  expect((await present()).done).toMatchObject([{ title: "About 1-1", answer: "A: Keep it" }]);
  expect(await present({ now: Date.parse(NOW) + 8 * DAY })).toMatchObject({
    done: [],
    ledger: { next_number: 3 },
  });
});
