import { findPostgres, PostgresServer } from "@watchbill/testkit/postgres";
import type { Sandbox } from "@watchbill/testkit/sandbox";
import { againstNode, type Case, type Figure, timeCommand } from "../measure.ts";

const OPEN = 50;

/** Copies of a real record, closed half a minute apart. Without the triggers, which would only note changes. */
const HISTORY = `
  set session_replication_role = replica;
  insert into watchbill.records (queue, id, body, closed_at)
  select queue, 'esc-old-' || n, (
    body::jsonb || jsonb_build_object('id', 'esc-old-' || n, 'summary', 'Old question ' || n, 'status', 'resolved',
      'resolution', 'Yes', 'resolved_at', to_timestamp(closed / 1000))
  )::text, closed
  from (select queue, jsonb_strip_nulls(body::jsonb) as body from watchbill.records limit 1) model,
    generate_series(1, 1000000) n, lateral (select watchbill.now() / 1000 * 1000 - n * 30000::bigint as closed) time;
  vacuum analyze;
  checkpoint`;

export const measure: Case = async (box) => {
  if (findPostgres("initdb") === undefined) {
    console.error("Not measured: PostgreSQL was not found.");
    return [];
  }
  const server = await PostgresServer.start();
  try {
    return await measureOn(server, box);
  } finally {
    server.dispose();
  }
};

async function measureOn(server: PostgresServer, box: Sandbox): Promise<Figure[]> {
  const database = await server.setUp();
  const logIn = (login: string): void => {
    box.env.WATCHBILL_DATABASE_URL = server.url(database, login);
  };
  let asked = 0;
  const ask = (): number =>
    timeCommand(box, [
      "watchbill",
      "ask",
      `Keep importer ${++asked}?`,
      "--option",
      "Keep it",
      "--option",
      "Drop it",
    ]);
  const lease = (verb: string): number => timeCommand(box, ["lease-cli", verb, "--name", "watcher-shop"]);
  box.repository();
  box.git(["remote", "add", "origin", "git@github.com:acme/shop.git"]);
  box.env.CLAUDE_PID = `${process.pid}`;

  logIn("agent");
  while (asked < OPEN) ask();
  await server.sql(database, HISTORY);
  logIn("person");
  const brief = await againstNode(
    box,
    "database: brief of 50 over a million closed",
    4,
    () => timeCommand(box, ["prepare-sitting", "brief"]),
    21,
  );

  logIn("agent");
  lease("lease-claim");
  const heartbeat = await againstNode(box, "database: lease-heartbeat", 2.8, () => lease("lease-heartbeat"));
  // That verb exits 0 whatever happens.
  const renewed = await server.sql(database, "select count(*) from watchbill.leases where heartbeat > token");
  if (renewed !== "1") throw new Error("the lease was not renewed");
  return [heartbeat, await againstNode(box, "database: ask", 3.5, ask), brief];
}
