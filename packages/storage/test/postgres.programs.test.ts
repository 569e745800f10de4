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
});
