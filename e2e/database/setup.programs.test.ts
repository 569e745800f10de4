import { chmodSync } from "node:fs";
import { needs } from "@watchbill/testkit";
import { PASSWORD } from "@watchbill/testkit/postgres";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { host, inFiles, QUEUE } from "./helpers.ts";

needsPostgres("setting up a database", (newDatabase) => {
  test("init is needed first, and is safe from several hosts at once", async () => {
    const { server } = await newDatabase();
    const name = await server.createDatabase();
    const hosts = [1, 2, 3].map(() => host(server.url(name)));
    expect(await hosts[0].run("watchbill ask Ready?")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("watchbill db init"),
    });
    const inits = await Promise.all(hosts.map(({ run }) => run("watchbill db init")));
    expect(inits.map(({ json }) => json.changed).sort()).toEqual([false, false, true]);
    expect(
      await server.sql(
        name,
        "select count(*) from pg_roles where rolname ~ '^watchbill_' and not rolcanlogin",
      ),
    ).toBe("2");
    expect((await host(server.url(name, "person")).run("watchbill db init")).json.changed).toBe(false);
  });

  test("a newer schema is refused", async () => {
    const db = await newDatabase();
    await db.sql("update watchbill.schema_version set version = version + 1");
    const { run } = host(db.url("owner"));
    for (const command of ["watchbill db init", "watchbill ask Ready?", "lease-cli lease-list"]) {
      expect((await run(command)).json.code).toBe("database_too_new");
    }
  });

  test("the settings can name the database, and broken ones never mean files", async () => {
    const db = await newDatabase();
    const { box, run } = host(undefined);
    const settings = JSON.stringify({ database_url: ` ${db.url("agent")}` }, null, 2);
    box.write({ "watchbill.json": `\ufeff${settings.replaceAll("\n", "\r\n")}` }, box.fleet);
    expect(await run("watchbill ask Ready?")).toMatchObject({ exitCode: 0, stderr: "" });
    expect(await db.sql("select queue from watchbill.records")).toBe(QUEUE);
    for (const broken of [
      settings.slice(0, -3),
      Buffer.from(`\ufeff${settings}`, "utf16le").subarray(0, -2),
    ]) {
      box.write({ "watchbill.json": broken }, box.fleet);
      const { json, stdout, stderr } = await run("watchbill ask Again?");
      expect([json.code, (stdout + stderr).includes(PASSWORD)]).toEqual(["bad_database_url", false]);
    }
  });

  test("no failure shows the password, nor any part of one that is not escaped", async () => {
    const db = await newDatabase();
    const url = db.url("agent");
    const { run } = host(undefined);
    const urls = [
      url.replace("agent", "nobody"),
      url.replace(db.name, "missing"),
      url.replace("postgres:", "mysql:"),
      url.replace(PASSWORD, `${PASSWORD}/x`),
      url.replace(PASSWORD, `${PASSWORD}?x`),
      url.replace(PASSWORD, `${PASSWORD}#x`),
      url.replace(PASSWORD, `x@${PASSWORD}`),
      `${url.replace(`:${PASSWORD}`, "")}?password=${PASSWORD}&sslrootcert=missing`,
    ];
    for (const WATCHBILL_DATABASE_URL of urls) {
      const { exitCode, stdout, stderr } = await run("watchbill ask Ready?", [], {
        env: { WATCHBILL_DATABASE_URL },
      });
      expect(exitCode).toBe(1);
      expect(stdout + stderr).not.toContain(PASSWORD);
    }
    expect((await run("escalation-queue list", [], inFiles)).json).toEqual([]);
  });

  needs("openssl", "with TLS", () => {
    test("the address's settings are honoured", async () => {
      const db = await newDatabase();
      const { box, run } = host(undefined);
      const works = async (query) =>
        (
          await run("lease-cli lease-list", [], {
            env: { WATCHBILL_DATABASE_URL: `${db.url("agent")}?${query}` },
          })
        ).exitCode === 0;
      expect(await works("sslmode=require")).toBe(false);

      const { folder } = db.server;
      const certify = (name) =>
        run(
          `openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=db -addext subjectAltName=IP:127.0.0.1 -keyout ${name}.key -out ${name}.crt`,
        );
      await certify(`${folder}/data/server`);
      await certify(box.path("other"));
      chmodSync(`${folder}/data/server.key`, 0o600);
      db.server.own("data/server.key");
      await db.sql("alter system set ssl = on");
      await db.server.crash();
      await db.server.restart();
      const trusting = (file) => `sslmode=verify-full&sslrootcert=${file}`;
      const queries = [
        "sslmode=require",
        trusting(`${folder}/data/server.crt`),
        "sslmode=verify-full",
        trusting("other.crt"),
      ];
      expect(await Promise.all(queries.map(works))).toEqual([true, true, false, false]);
    });
  });
});
