import { until } from "@watchbill/testkit";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { host, inFiles, relay } from "./helpers.ts";

const RESOLVE = "escalation-queue resolve esc-ask-1 --resolution Yes";

needsPostgres("a database that is down", (newDatabase) => {
  test("is never taken for an empty one, and waiters get their answer when it is back", async () => {
    const db = await newDatabase();
    const [agent, person] = [host(db.url("agent")), host(db.url("person"))];
    const waiter = agent.start("watchbill ask Push? --wait");
    await waiter.printed(/esc-ask-1/);
    await db.server.crash();
    const late = agent.start("watchbill wait esc-ask-1");
    try {
      await late.printed(/still waiting/);
      expect(await agent.run("watchbill ask Another?")).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/nobody has heard the question/i),
      });
      for (const command of ["watchbill", "prepare-sitting brief", "escalation-queue list"]) {
        const { exitCode, stdout, stderr } = await person.run(command);
        expect([command, exitCode]).toEqual([command, 1]);
        expect(stdout + stderr).toMatch(/could not read/);
        expect(stdout + stderr).not.toMatch(/nothing is waiting/i);
      }
      const claim = await agent.run("lease-cli lease-claim --name w --slug me --pid 1 --json");
      expect([claim.json.decision, claim.json.token]).toEqual(["proceed", undefined]);
      expect(await agent.run("lease-cli lease-run --name w echo ran")).toMatchObject({
        exitCode: 1,
        stdout: "",
      });
      expect((await agent.run("escalation-queue list", [], inFiles)).json).toEqual([]);
    } finally {
      await db.server.restart();
    }
    await person.run(RESOLVE);
    for (const { finished } of [waiter, late]) expect((await finished).json.resolution).toBe("Yes");
  });

  test("or silent fails an ask, stops a run before its lease passes, and keeps a waiter", async () => {
    const db = await newDatabase();
    const link = await relay(db);
    const [agent, person] = [host(db.url("agent", link.address)), host(db.url("person"))];
    const waiter = agent.start("watchbill ask Push? --wait");
    const stubborn = "trap '' TERM; echo ready; while :; do sleep 0.1; done";
    const run = agent.start("lease-cli lease-run --name w --ttl 8s sh -c", [stubborn]);
    await Promise.all([waiter.printed(/esc-ask-1/), run.printed(/ready/)]);
    link.isSilent = true;
    const asking = agent.run("watchbill ask Another?");
    await person.run(RESOLVE);
    expect(await run.finished).toMatchObject({
      exitCode: 75,
      stderr: expect.stringContaining("could not be renewed"),
    });
    await until(async () => (await person.run("lease-cli lease-run --name w true")).exitCode === 0);
    expect((await asking).stderr).toMatch(/nobody has heard the question/i);
    link.isSilent = false;
    expect((await waiter.finished).json.resolution).toBe("Yes");
  });

  test("a write whose reply was lost is confirmed, or else safe to repeat", async () => {
    const db = await newDatabase();
    const link = await relay(db);
    const { run } = host(db.url("person", link.address));
    link.losesCommitReply = true;
    expect((await run("watchbill ask Push?")).json).toMatchObject({ id: "esc-ask-1", joined: false });
    Object.assign(link, { losesCommitReply: true, afterLoss: () => Object.assign(link, { isSilent: true }) });
    expect(await run("watchbill ask Merge?")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("may have been saved"),
    });
    link.isSilent = false;
    expect((await run("watchbill ask Merge?")).json).toMatchObject({ id: "esc-ask-2", joined: true });
  });
});
