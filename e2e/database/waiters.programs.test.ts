import { until } from "@watchbill/testkit";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { host, relay } from "./helpers.ts";

/** Each is a process. Set it to 300 on a machine with the memory for them. */
const WAITERS = Number(process.env.WATCHBILL_TEST_WAITERS ?? 40);

const listeners = (db) =>
  db.sql(
    `select count(*) from pg_stat_activity where datname = '${db.name}' and query ~ 'pg_current_snapshot' and pid <> pg_backend_pid()`,
  );

needsPostgres("waiters", (newDatabase) => {
  test("on one host use at most 10 connections, and each gets its own answer", {
    timeout: 600_000,
  }, async () => {
    const db = await newDatabase();
    const link = await relay(db);
    const [agent, person] = [host(db.url("agent", link.address)), host(db.url("person"))];
    const numbers = Array.from({ length: WAITERS }, (_, index) => `${index}`);
    // Starting them from here would block the relay.
    const script = 'for n; do watchbill ask "Question-$n" --wait >"reply-$n" & done; wait';
    const waiters = agent.start("sh -c", [script, "sh", ...numbers]);
    await waiters.printed(new RegExp(`^(esc-ask-\\d+\n){${WAITERS}}|error`));
    expect(waiters.stderr).not.toContain("error");
    const { live } = (await person.run("prepare-sitting brief --json")).json;
    const answers = live.map(({ number, question }) => `${number}=:to ${question}`);
    expect(await person.run("watchbill answer", answers)).toMatchObject({ exitCode: 0 });
    await waiters.finished;
    expect(numbers.map((n) => agent.box.readJson(`reply-${n}`).resolution)).toEqual(
      numbers.map((n) => `to Question-${n}`),
    );
    expect(link.mostAtOnce).toBeLessThanOrEqual(10);
  });

  test.for(["SIGKILL", "SIGSTOP", "a lost notification"])("are woken after %s", async (fault) => {
    const db = await newDatabase();
    const link = await relay(db);
    const [agent, person] = [host(db.url("agent", link.address)), host(db.url("person"))];
    const listener = agent.start("watchbill ask First? --wait");
    await until(async () => (await listeners(db)) === "1");
    await agent.run("watchbill ask Second?");
    const waiter = agent.start("watchbill wait esc-ask-2");
    await waiter.printed(/waiting/);
    expect(await listeners(db)).toBe("1");
    if (fault.startsWith("SIG")) listener.kill(fault);
    else link.dropsNotifications = true;
    await person.run("escalation-queue resolve esc-ask-2 --resolution Yes");
    expect((await waiter.finished).json.resolution).toBe("Yes");
  });
});
