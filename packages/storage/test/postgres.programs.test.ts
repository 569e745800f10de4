import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { openDatabase } from "../src/postgres/storage.ts";
import { storageContract } from "./contract.ts";

needsPostgres("the storage contract", (newDatabase) => {
  storageContract("PostgreSQL", async (box) => {
    const db = await newDatabase();
    return (await openDatabase(db.url("person"), console.warn, box.fleet)).storage;
  });
});
