import { preparationSchema } from "@watchbill/shared/schemas/preparation";
import { preparation, sandbox } from "@watchbill/testkit";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { openDatabase } from "../src/postgres/storage.ts";
import { storageContract } from "./contract.ts";

needsPostgres("the storage contract", (newDatabase) => {
  storageContract("PostgreSQL", async (box) => {
    const db = await newDatabase();
    return (await openDatabase(db.url("person"), console.warn, box.fleet)).storage;
  });

  test("preparations that an earlier release writes are read, and copied by the next write", async () => {
    const db = await newDatabase();
    const { preparations } = (await openDatabase(db.url("person"), console.warn, sandbox().fleet)).storage;
    const [a, b, c] = ["a", "b", "c"].map((id) => preparationSchema.parse(preparation(["decision", id])));
    const read = async (one) => (await preparations.read([], undefined, [one.item])).records;
    await preparations.update(preparations.locate(""), () => [a]);
    const body = JSON.stringify({ preparations: [b] });
    await db.sql(`update watchbill.documents set body = '${body}' where key = 'preparation'`);
    expect([await read(a), await read(b)]).toEqual([[b], [b]]);
    await preparations.update(preparations.locate(""), (stored) => [...stored, c]);
    expect([await read(a), await read(b), await read(c)]).toEqual([[], [b], [c]]);
  });

  const COPIES = "kind = 'preparation-index' and key <> 'summary'";
  test.each([
    ["one is deleted", `delete from documents where ${COPIES} and body like '%"a"%'`],
    ["they are damaged", `update documents set body = '{cut' where ${COPIES}`],
    ["their summary is damaged", "update documents set body = '{cut' where key = 'summary'"],
    [
      "they are out of date in a restored dump",
      `update documents set body = replace(body, 'Keep', 'Drop') where ${COPIES}; update documents set body = body`,
    ],
  ])("the copies of preparations change no result when %s", async (_, damage) => {
    const db = await newDatabase();
    const { preparations } = (await openDatabase(db.url("person"), console.warn, sandbox().fleet)).storage;
    const [a, b, c] = ["a", "b", "c"].map((id) => preparationSchema.parse(preparation(["decision", id])));
    const read = async () => (await preparations.read([], undefined, [a.item])).records;
    await preparations.update(preparations.locate(""), () => [a, b]);
    await db.sql(`set search_path = watchbill; ${damage}`);
    expect(await read()).toContainEqual(a);
    await preparations.update(preparations.locate(""), (stored) => [...stored, c]);
    expect(await read()).toContainEqual(a);
  });
});
