import type { Verb } from "@watchbill/shared/cli";

export function addDb(program: Verb): void {
  const db = program
    .command("db")
    .description("share one list between hosts, in PostgreSQL")
    .examples("WATCHBILL_DATABASE_URL=postgres://me@db.example.com/watchbill watchbill db init");
  db.command("init")
    .description("create or upgrade the tables and the two roles; safe to repeat")
    .examples("watchbill db init")
    .runs(() => import("./init.ts"));
  db.command("import")
    .description("copy this host's files into the database, and keep them; safe to repeat")
    .examples("watchbill db import")
    .runs(() => import("./import.ts"));
  db.command("export")
    .description("write the database out as files")
    .argument("<dir>", "a new folder, to use as CLAUDE_FLEET_ROOT")
    .examples("watchbill db export ./fleet")
    .runs(() => import("./export.ts"));
}
