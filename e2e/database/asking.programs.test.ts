import { readdirSync, renameSync } from "node:fs";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { HTTPS, host, inSession, relay, SSH } from "./helpers.ts";

const summaries = async ({ run }) => (await run("escalation-queue list")).json.map(({ summary }) => summary);

needsPostgres("hosts that share a database", (newDatabase) => {
  test("a question asked in one clone is answered from another, and only its asker collects it", async () => {
    const db = await newDatabase();
    const [agent, person] = [host(db.url("agent"), SSH), host(db.url("person"), HTTPS)];
    const waiter = agent.start("watchbill ask Push? --option Yes --option No --wait", [], inSession("a"));
    await waiter.printed(/esc-ask-1/);
    expect(
      (await agent.run("watchbill ask Push? --option Yes --option No", [], inSession("b"))).json.id,
    ).toBe("esc-ask-2");
    expect((await person.run("prepare-sitting brief --json")).json.live).toHaveLength(2);
    expect(await person.run("watchbill answer 1=B")).toMatchObject({ exitCode: 0 });
    expect((await waiter.finished).json).toMatchObject({
      question: "Push?",
      choices: [{ label: "B", text: "No" }],
    });
    expect(await summaries(agent)).toEqual(["Push?"]);
    expect(readdirSync(agent.box.fleet)).toEqual(["database"]);
  });

  test.for(["git@github.com:acme/other.git", ""])(
    "another repository at the same path shares nothing: %j",
    async (remote) => {
      const db = await newDatabase();
      const [first, second] = [host(db.url("agent"), remote && SSH), host(db.url("agent"), remote)];
      await first.run("watchbill ask Push?");
      renameSync(first.box.path(".git"), first.box.path("old"));
      renameSync(second.box.path(".git"), first.box.path(".git"));
      expect(await summaries(first)).toEqual([]);
    },
  );

  test("an answer that release 0.2 stored under a remote's ssh name is found, and another project's is not", async () => {
    const db = await newDatabase();
    const { run } = host(db.url("person"), "git@ssh.dev.azure.com:v3/acme/web/shop");
    for (const name of ["ssh.dev.azure.com/v3/acme/web/shop", "staging"]) {
      const named = { env: { WATCHBILL_PROJECT: name } };
      expect((await run("watchbill ask Ship?", [], named)).json.status).toBe("pending");
      await run("escalation-queue resolve esc-ask-1 --resolution", [name], named);
    }
    expect((await run("escalation-queue answers")).json).toMatchObject([
      { resolution: "ssh.dev.azure.com/v3/acme/web/shop" },
    ]);
  });

  test("an orchestrator's queue stays in its files, and is in the same brief", async () => {
    const db = await newDatabase();
    const { box, run } = host(db.url("person"));
    await host(db.url("agent"), "git@github.com:acme/other.git").run("watchbill ask Elsewhere?");
    box.write({ "dark-factory-orchestrator.yaml": "escalation:\n  queue_dir: data/escalations\n" });
    await run("watchbill ask Here?");
    expect(box.readJson("data/escalations/esc-ask-1.json").summary).toBe("Here?");
    expect((await run("watchbill db import")).json.left_in_files).toEqual([box.path("data/escalations")]);
    await run("decision-registry park esc-ask-1");
    const numbers = async () =>
      (await run("prepare-sitting brief --json")).json.live.map(({ number }) => number);
    expect(await numbers()).toEqual([1, 2]);

    renameSync(box.project, `${box.project}-out-of-sight`);
    const { json } = await host(db.url("person"), HTTPS).run("prepare-sitting brief --json");
    expect([json.live.length, json.shortfalls]).toEqual([
      1,
      [expect.objectContaining({ reason: expect.stringContaining("only on the host") })],
    ]);
    renameSync(`${box.project}-out-of-sight`, box.project);
    expect(await numbers()).toEqual([1, 2]);
  });

  test("the database's clock decides times and expiry, and another host is judged by its heartbeat", async () => {
    const db = await newDatabase();
    const [holder, rival] = [host(db.url("agent")), host(db.url("agent"))];
    rival.box.write({
      "fast.cjs":
        "const { now } = Date; Date.now = () => now() + 3e8; require('node:os').hostname = () => 'rival';",
    });
    rival.box.env.NODE_OPTIONS = "--require ./fast.cjs";
    await rival.run("watchbill ask Push?");
    const { timestamp } = (await holder.run("escalation-queue show esc-ask-1")).json;
    expect(Math.abs(Date.parse(timestamp) - Date.now())).toBeLessThan(3e6);

    const claim = async ({ run }, slug) =>
      (await run(`lease-cli lease-claim --name w --slug ${slug} --pid ${process.pid} --json`)).json;
    const { token } = await claim(holder, "old");
    await db.sql(
      `update watchbill.leases set body = (body::jsonb || '{"host": "far", "boot_id": "b"}')::text`,
    );
    expect((await claim(rival, "new")).decision).toBe("stand-down");
    await db.sql("update watchbill.leases set heartbeat = heartbeat - 7300000");
    expect((await claim(rival, "new")).token).toBeGreaterThan(token);
    expect((await holder.run("lease-cli lease-heartbeat --name w --slug old")).lines[0]).toBe(
      "result=refused",
    );
  });

  test("round trips do not grow with the number of questions or sessions", async () => {
    const tripsFor = async (count) => {
      const db = await newDatabase();
      const link = await relay(db);
      const [agent, person] = [host(db.url("agent")), host(db.url("person", link.address))];
      const indexes = [...Array(count).keys()];
      const env = (index) => ({ ...inSession(`s${index}`).env, WATCHBILL_PROJECT: `p${index % 2}` });
      await Promise.all(
        indexes.map((index) =>
          agent.run(`watchbill ask Q${index} --option Yes --option No`, [], { env: env(index) }),
        ),
      );
      const trips = [];
      for (const [command, args] of [
        ["prepare-sitting brief"],
        ["watchbill answer", indexes.map((index) => `${index + 1}=A`)],
        ["prepare-sitting brief"],
      ]) {
        link.roundTrips = 0;
        expect(await person.run(command, args)).toMatchObject({ exitCode: 0 });
        trips.push(link.roundTrips);
      }
      return trips;
    };
    const [few, many] = [await tripsFor(2), await tripsFor(24)];
    // A pause makes a client connect again, which is four round trips.
    for (const [index, trips] of many.entries())
      expect(trips, `${few} then ${many}`).toBeLessThanOrEqual(few[index] + 12);
  });
});
