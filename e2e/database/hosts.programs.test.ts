import { spawnSync } from "node:child_process";
import { findProgram, needs, sandbox } from "@watchbill/testkit";
import { findPostgres, PostgresServer } from "@watchbill/testkit/postgres";
import { expect, onTestFinished, test } from "vitest";
import { HTTPS, host, SSH } from "./helpers.ts";
import { network, SERVER_ADDRESS } from "./network.ts";

const FINDERS = {
  PostgreSQL: () => findPostgres("initdb"),
  "network namespaces": () =>
    spawnSync("unshare", ["--map-root-user", "--net", "true"]).status === 0 ? "yes" : undefined,
};
const find = (name) => (FINDERS[name] ?? findProgram)(name);

async function threeHosts() {
  const net = await network(sandbox());
  const server = await PostgresServer.start({ within: net.forServer, settings: ["listen_addresses = '*'"] });
  onTestFinished(() => server.dispose());
  const database = await server.setUp();
  const add = async (name, login, remote) => {
    const cable = await net.addHost(name);
    return { ...cable, ...host(server.url(database, login, SERVER_ADDRESS), remote, cable.within) };
  };
  const hosts = [
    await add("agent", "agent", SSH),
    await add("watcher", "person", HTTPS),
    await add("laptop", "person", SSH),
  ];
  return { server, sql: (text) => server.sql(database, text), hosts };
}

function define() {
  test("a watcher that is cut off is replaced, and a crash loses nothing", { timeout: 240_000 }, async () => {
    const { server, sql, hosts } = await threeHosts();
    const [agent, watcher, laptop] = hosts;
    const prepare = (who, slug, question) =>
      who.run(`watch-shift prepare esc-ask-1 --slug ${slug} --recommend A --evidence Checked --question`, [
        question,
      ]);

    const { lease, token } = (await watcher.run("watch-shift start --slug old")).json;
    const next = watcher.start("watch-shift next --slug old");
    const waiter = agent.start("watchbill ask Push? --option Yes --option No --wait");
    expect((await next.finished).stdout).toContain("esc-ask-1");
    expect((await laptop.run("watch-shift start --slug new")).exitCode).toBe(75);

    await watcher.cut();
    expect((await prepare(watcher, "old", "Push while cut off?")).json.code).toBe("database_unreachable");
    // Two hours pass.
    await sql("update watchbill.leases set heartbeat = heartbeat - 7300000");
    expect((await laptop.run("watch-shift start --slug new")).json.token).toBeGreaterThan(token);
    await watcher.heal();
    expect((await prepare(watcher, "old", "Push late?")).exitCode).toBe(75);
    const env = { WATCHBILL_LEASE: lease, WATCHBILL_LEASE_TOKEN: `${token}` };
    const late = await watcher.run("escalation-queue resolve esc-ask-1 --resolution Late", [], { env });
    expect(late).toMatchObject({ exitCode: 75, json: { code: "lease_lost" } });
    expect((await prepare(laptop, "new", "Push to main?")).json).toMatchObject({ prepared: true });

    const acknowledged = [];
    let crash = Promise.resolve();
    const keepAsking = async (name) => {
      for (let round = 0; ; round++) {
        const { exitCode, json } = await agent.run(`watchbill ask ${name}-${round} --severity info`);
        if (exitCode !== 0) return;
        if (acknowledged.push([json.id, json.question]) === 8) crash = server.crash();
      }
    };
    await Promise.all(["a", "b", "c"].map(keepAsking));
    await crash;
    await server.restart();
    expect(acknowledged.length).toBeGreaterThanOrEqual(8);
    const { live } = (await laptop.run("prepare-sitting brief --json")).json;
    expect(live.map(({ escalation_id, question }) => [escalation_id, question])).toEqual(
      expect.arrayContaining(acknowledged),
    );

    const { number } = live.find(({ escalation_id }) => escalation_id === "esc-ask-1");
    expect((await laptop.run(`watchbill answer ${number}=A`)).exitCode).toBe(0);
    expect((await waiter.finished).json).toMatchObject({
      question: "Push to main?",
      choices: [{ text: "Yes" }],
    });
  });
}

needs(["PostgreSQL", "network namespaces", "ip", "nsenter", "hostname"], "three hosts", define, find);
