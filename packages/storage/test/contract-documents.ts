import { symlinkSync } from "node:fs";
import { preparationSchema } from "@watchbill/shared/schemas/preparation";
import { preparation } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { decision, FILED_AT } from "./samples.ts";

const COUNTS = { name: "counts", parse: (value) => value };

export function documentContract(setUp) {
  test("a table keeps any keys apart, and updates one at a time", async () => {
    const table = (await setUp()).storage.table(COUNTS);
    const keys = ["a", "A", "../a", "", "é\0", "x".repeat(300)];
    await Promise.all(keys.map((key, index) => table.put(key, { index })));
    const { records } = await table.list();
    expect(records.sort((left, right) => left.value.index - right.value.index).map(({ key }) => key)).toEqual(
      keys,
    );

    await Promise.all([1, 2, 3].map(() => table.update("n", (row) => ({ count: (row?.count ?? 0) + 1 }))));
    expect(await table.get("n")).toEqual({ count: 3 });
    await table.update("n", () => undefined);
    expect(await table.get("n")).toBeUndefined();
    expect((await Promise.all([table.remove("a"), table.remove("a")])).sort()).toEqual([false, true]);
  });

  test("a queue's text says whether it changed, and can be empty or removed", async () => {
    const text = (await setUp()).queue.text("l2-handover.md");
    expect([await text.update(() => ""), await text.read()]).toEqual([true, ""]);
    await Promise.all(["a", "a"].map((line) => text.update((old) => old + line)));
    expect([await text.update((old) => old), await text.read()]).toEqual([false, "aa"]);
    expect([await text.update(() => undefined), await text.read()]).toEqual([true, undefined]);
  });

  test("decisions are found by state, escalation and key, and a change keeps their other fields", async () => {
    const { decisions } = (await setUp()).storage;
    const [a, b] = ["a/1", "b"].map((id) => decisions.keyOf(id));
    const fresh = new Map([
      [a, decision("a/1", { escalation_id: "esc-7-1", escalations_dir: "one" })],
      [b, decision("b", { escalations_dir: "two" })],
    ]);
    await decisions.write([a, b], (writer) => writer.save(fresh));
    await decisions.write([a], async (writer) => {
      await writer.load(a);
      await writer.save(new Map([[a, { state: "answered" }]]));
    });
    const keysOf = ({ records }) => records.map(({ key }) => key);
    expect(keysOf(await decisions.open())).toEqual([b]);
    expect(keysOf(await decisions.about(["esc-7-1"]))).toEqual([a]);
    expect(keysOf(await decisions.all())).toEqual([a, b]);
    expect(await decisions.get(a)).toEqual({ ...fresh.get(a), state: "answered" });
    const { stamps, ...open } = await decisions.openWithStamps();
    expect(open).toEqual(await decisions.open());
    expect(stamps.sort()).toEqual(["one", "two"]);
  });

  test("a ledger is changed by one writer at a time, and is the peer of one named by a path", async () => {
    const { box, storage } = await setUp();
    const { ledgers } = storage;
    const current = ledgers.locate();
    const empty = { sitting_id: "s", started_at: FILED_AT, next_number: 1, entries: [] };
    const advance = (name) =>
      ledgers.write(name, async (save) => {
        const ledger = (await ledgers.read(name)) ?? empty;
        await save({ ...ledger, next_number: ledger.next_number + 1 });
      });
    const named = ledgers.locate(box.path("ledger-mine.json"));
    await Promise.all([current, current, named].map(advance));
    expect(box.readJson(named).next_number).toBe(2);
    expect(await ledgers.peers(named, undefined, [])).toEqual([{ ...empty, next_number: 3, path: current }]);
  });

  test("among many preparations, a reader gets those of its items as they are now, and few others", async () => {
    const { box, storage } = await setUp();
    const { preparations } = storage;
    const name = preparations.locate(box.project);
    const make = (item, fields = {}) => preparationSchema.parse(preparation(item, fields));
    const history = Array.from({ length: 120 }, (_, n) => make(["esc", `/q${n % 2}`, `esc-1-${n >> 1}`]));
    const wanted = [
      ["esc", "/q1", "esc-1-7"],
      ["decision", "d"],
    ];
    await preparations.update(name, () => history);
    expect((await preparations.read([box.project], undefined, wanted)).records).toEqual([history[15]]);

    const prepared_at = "2031-01-01T00:00:00Z";
    const added = make(wanted[1], { question: 'Is "{é}" \\ fine?', prepared_at });
    await preparations.update(name, (stored) => [added, ...stored.toSpliced(15, 1)]);
    expect(await preparations.read([box.project], undefined, wanted)).toEqual({
      records: [added],
      unreadable: [],
      lastPreparedAt: Date.parse(prepared_at),
    });
    expect((await preparations.read([box.project])).records).toHaveLength(120);
  });

  test("a preparation is found through a link that was made after it was recorded", async () => {
    const { box, storage } = await setUp();
    const { preparations } = storage;
    const item = (folder, n) => ["esc", box.path(folder), `esc-1-${n}`];
    const all = Array.from({ length: 120 }, (_, n) => preparationSchema.parse(preparation(item("old", n))));
    await preparations.update(preparations.locate(box.project), () => all);
    box.write({ "new/esc-1.seq": "120" });
    symlinkSync(box.path("new"), box.path("old"));
    const { records } = await preparations.read([box.project], undefined, [item("new", 7)], true);
    expect(records).toContainEqual(all[7]);
  });

  test("preparations that are recorded at once are all kept", async () => {
    const { box, storage } = await setUp();
    const { preparations } = storage;
    const made = ["a", "b"].map((id) => preparationSchema.parse(preparation(["decision", id])));
    const name = preparations.locate(box.project);
    await Promise.all(made.map((one) => preparations.update(name, (stored) => [...stored, one])));
    const { records, unreadable } = await preparations.read([box.project]);
    expect([records.map(({ item }) => item[1]).sort(), unreadable]).toEqual([["a", "b"], []]);
  });
}
