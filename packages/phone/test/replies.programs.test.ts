import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { needs, until } from "@watchbill/testkit";
import { NtfyServer, tap } from "@watchbill/testkit/ntfy-server";
import { expect, test } from "vitest";
import { mcpClient, project, withReplies } from "./support.ts";

const answered = (resolution) => ({ exitCode: 0, json: { resolution } });

function listenerOf(box) {
  const path = join(box.fleet, "leases", "phone-listener.lease");
  return until(() => existsSync(path) && box.readJson(path).pid);
}

needs("ntfy", "a tap", () => {
  test("answers the waiting agent, and the notification is cleared", async () => {
    const { ntfy, startAsking, buttonsOf } = await withReplies();
    const agent = startAsking('Удалить "таблицу"?');
    const buttons = await buttonsOf("Удалить");
    expect(buttons.map(({ label }) => label)).toEqual(["A: Drop", "B: Keep"]);
    await tap(buttons[1]);
    expect(await agent.finished).toMatchObject(answered("B: Keep"));
    expect((await ntfy.showing()).map(({ title }) => title)).toEqual(["Watchbill"]);
  });

  test.each([
    ["wait", ["watchbill", "wait", "esc-ask-1", "--timeout", "0"]],
    ["brief", ["prepare-sitting", "brief"]],
    ["session start", ["escalation-queue", "start-hook"]],
  ])("that is made while nothing runs is applied by the next %s", async (_name, [program, ...args]) => {
    const { box, ask, buttonsOf, statusOf } = await withReplies();
    const id = await ask("Drop it?");
    await tap((await buttonsOf("Drop it?"))[0]);
    await box.run("prepare-sitting", ["brief", "--peek"]);
    expect(await statusOf(id)).toBe("pending");
    const input = JSON.stringify({ session_id: "s", cwd: box.project, source: "startup" });
    expect((await box.run(program, args, { input })).exitCode).toBe(0);
    expect(await statusOf(id)).toBe("resolved");
  });

  test.each([
    ["the docket", ["watchbill", "docket"]],
    ["sit", ["script", "-qec", "watchbill sit", "/dev/null"]],
  ])("is heard by %s, when nothing else runs", async (_name, [program, ...args]) => {
    const { box, ask, buttonsOf, queue } = await withReplies();
    const id = await ask("Drop it?");
    const [, keep] = await buttonsOf("Drop it?");
    box.start(program, args);
    await listenerOf(box);
    await tap(keep);
    expect(await until(async () => (await queue("show", id)).json.resolution)).toBe("B: Keep");
  });

  test("is heard by an idle session's waker, which then wakes the session", async () => {
    const { box, ask, buttonsOf, watchbill } = await withReplies();
    const session = { CLAUDE_CODE_SESSION_ID: "s", CLAUDE_CODE_SESSION_ATTENDED: "1" };
    Object.assign(box.env, session, { CLAUDE_PID: `${process.pid}` });
    const id = await ask("Drop it?");
    const [, keep] = await buttonsOf("Drop it?");
    const input = JSON.stringify({ session_id: "s", cwd: box.project, hook_event_name: "Stop" });
    const waker = box.start("watchbill", ["hook", "wake"], { input });
    expect(await listenerOf(box)).toBe(waker.process.pid);
    await tap(keep);
    expect(await waker.finished).toMatchObject({ exitCode: 10, stderr: expect.stringContaining(id) });
    expect(await watchbill("wait", id)).toMatchObject(answered("B: Keep"));
  });

  test("that is changed, forged or contrary does nothing, and the first valid one wins", async () => {
    const { ask, buttonsOf, watchbill, statusOf } = await withReplies();
    const [id, otherId] = [await ask("Drop it?"), await ask("Ship it?")];
    const [[drop, keep], [other]] = [await buttonsOf("Drop it?"), await buttonsOf("Ship it?")];
    const stranger = await withReplies();
    await stranger.ask("Drop it?");
    const bad = [
      keep.body.replace(/B$/, "A"),
      other.body.replace(/^\w+/, drop.body.split(".")[0]),
      (await stranger.buttonsOf("Drop it?"))[0].body,
      `${drop.body}A`,
      "A",
    ];
    for (const body of bad) expect(await tap({ ...drop, body })).toBe(200);
    expect((await watchbill("wait", id, "--timeout", "0")).exitCode).toBe(124);
    for (const button of [keep, drop, keep]) await tap(button);
    expect(await watchbill("wait", id)).toMatchObject(answered("B: Keep"));
    expect(await statusOf(otherId)).toBe("pending");
  });

  test("that is replayed does not answer the same words asked again", async () => {
    const { startAsking, buttonsOf, pushesOf } = await withReplies();
    const first = startAsking("Drop it?");
    const [drop] = await buttonsOf("Drop it?");
    await tap(drop);
    await first.finished;
    const second = startAsking("Drop it?");
    const [, keep] = await buttonsOf("Drop it?", 2);
    expect((await pushesOf("Drop it?"))[1].message).toMatch(/Answered before, on [\d-]+: A: Drop/);
    await tap(drop);
    await tap(keep);
    expect(await second.finished).toMatchObject(answered("B: Keep"));
  });

  test("on a question that was amended since has it pushed again, once", async () => {
    const { ask, queue, watchbill, buttonsOf, pushesOf } = await withReplies();
    const id = await ask("Drop it?");
    const [stale] = await buttonsOf("Drop it?");
    await queue("amend", id, "--summary", "Drop the backup too?");
    await buttonsOf("backup too");
    for (let replay = 0; replay < 2; replay++) {
      await tap(stale);
      expect((await watchbill("wait", id, "--timeout", "0")).exitCode).toBe(124);
    }
    expect(await pushesOf("backup too")).toHaveLength(2);
    await tap((await buttonsOf("backup too", 2))[1]);
    const { json } = await watchbill("wait", id);
    expect(json).toMatchObject({ resolution: "B: Keep", question: "Drop the backup too?" });
  });

  test("on a question that a preparer reworded elsewhere is not applied", async () => {
    const { box, ask, watchbill, buttonsOf } = await withReplies();
    const id = await ask("Drop it?");
    const [stale] = await buttonsOf("Drop it?");
    const key = ["esc", (await box.run("watcher-rearm", ["--check", "--json"])).json.queue_dir, id];
    const options = ["Keep", "Drop"].map((text, at) => ({ label: "AB"[at], text, ramification: "Final" }));
    const reworded = { item: key, question: "Keep it?", options, recommendation: { no_lean: "Either" } };
    const signed = { on_apply: "Closes", prepared_at: new Date().toISOString(), prepared_by: "test" };
    box.write({ "sitting/preparation.json": { preparations: [{ ...reworded, ...signed }] } }, box.fleet);
    await tap(stale);
    expect((await watchbill("wait", id, "--timeout", "0")).exitCode).toBe(124);
    await tap((await buttonsOf("Keep it?"))[0]);
    expect(await watchbill("wait", id)).toMatchObject(answered("A: Keep"));
  });

  test("answers a parked question, and closes its decision", async () => {
    const { box, ask, buttonsOf } = await withReplies();
    await box.run("decision-registry", ["park", await ask("Drop it?")]);
    await tap((await buttonsOf("Drop it?"))[0]);
    await box.run("prepare-sitting", ["brief"]);
    const { stdout } = await box.run("decision-registry", ["list-decisions", "--all", "--json"]);
    expect(stdout).toContain('"answered"');
  });
});

needs("ntfy", "the listener", () => {
  test("is one for all waiters, and another takes over when it is killed", async () => {
    const { box, ntfy, startAsking, buttonsOf } = await withReplies();
    const agents = new Map(["One?", "Two?", "Three?", "Four?"].map((text) => [text, startAsking(text)]));
    for (const text of agents.keys()) await buttonsOf(text);
    const pid = await listenerOf(box);
    await until(async () => (await ntfy.streams()) > 0);
    expect(await ntfy.streams()).toBe(1);
    for (const [text, agent] of agents) if (agent.pid === pid && agents.delete(text)) agent.kill("SIGKILL");
    expect(agents.size).toBe(3);
    for (const [text, agent] of agents) {
      await tap((await buttonsOf(text))[0]);
      expect(await agent.finished).toMatchObject(answered("A: Drop"));
    }
  });

  test("serves an MCP server's waits, and passes on when they end though the server lives", async () => {
    const { box, startAsking, buttonsOf } = await withReplies();
    const client = await mcpClient(box);
    const calls = ["One?", "Two?"].map((question) =>
      client.callTool({ name: "ask_human", arguments: { question, options: ["Yes"], timeout_seconds: 50 } }),
    );
    await listenerOf(box);
    const agent = startAsking("Three?");
    for (const text of ["One?", "Two?"]) await tap((await buttonsOf(text))[0]);
    for (const { content } of await Promise.all(calls))
      expect(JSON.parse(content[0].text).resolution).toBe("A: Yes");
    await tap((await buttonsOf("Three?"))[0]);
    expect(await agent.finished).toMatchObject(answered("A: Drop"));
  });

  test("outlasts a restart of the server, and sends what was asked meanwhile", async () => {
    const { ntfy, startAsking, buttonsOf } = await withReplies();
    const before = startAsking("Before?");
    const [drop] = await buttonsOf("Before?");
    await until(() => ntfy.streams());
    await ntfy.kill();
    const during = startAsking("During?");
    await during.printed(/push failed/);
    await ntfy.resume();
    await tap(drop);
    await tap((await buttonsOf("During?"))[1]);
    expect(await before.finished).toMatchObject(answered("A: Drop"));
    expect(await during.finished).toMatchObject(answered("B: Keep"));
  });
});

needs("ntfy", "the phone", () => {
  test("is cleared of what is answered elsewhere or withdrawn", async () => {
    const { ntfy, ask, queue, watchbill } = await withReplies();
    const [first, second] = [await ask("One?"), await ask("Two?"), await ask("Three?")];
    await queue("resolve", first, "--resolution", "Yes");
    await watchbill("withdraw", second);
    expect((await ntfy.showing()).map(({ title }) => title)).toEqual([
      "Watchbill",
      "shop: question esc-ask-3",
    ]);
  });

  test("gets all of a burst, and the server's default limit refuses nothing", async () => {
    const { box, ntfy, ask } = await withReplies({ "visitor-request-limit-burst": 60 });
    const questions = Array.from({ length: 52 }, (_, index) => `Question ${index}?`);
    for (let at = 0; at < questions.length; at += 13)
      await Promise.all(questions.slice(at, at + 13).map((text) => ask(text)));
    box.start("watchbill", ["wait", "esc-ask-1"]);
    // Reading the topic would use up the same allowance.
    const isDone = () => !box.read(box.fleet, outboxFile(box)).includes('"next":"send"');
    await until(isDone);
    expect(await ntfy.replies(429)).toBe(0);
    const texts = (await ntfy.events()).map(({ message }) => message?.split("\n")[0]);
    expect(texts.filter((text) => questions.includes(text)).sort()).toEqual(questions.toSorted());
  });
});

function outboxFile(box) {
  const folder = join(box.fleet, "tables", "pushes");
  return join(
    folder,
    readdirSync(folder).find((name) => /^ntfy-\w+\.json$/.test(name)),
  );
}

needs("ntfy", "notify", () => {
  test("says who can answer, and refuses a short topic or a longer path on an open server", async () => {
    const [{ box, watchbill }, ntfy] = [project(), await NtfyServer.start()];
    const short = await watchbill("notify", `${ntfy.origin}/${"x".repeat(19)}`, "--replies");
    expect(short).toMatchObject({ exitCode: 1, json: { code: "guessable_topic" } });
    expect((await watchbill("notify", `${ntfy.url}/json`)).exitCode).toBe(2);
    expect(existsSync(join(box.fleet, "watchbill.json"))).toBe(false);
    const saved = await watchbill("notify", `${ntfy.origin}/${"x".repeat(20)}`, "--replies");
    expect(saved).toMatchObject({ json: { replies: true }, stderr: expect.stringContaining("can answer") });
    expect((await watchbill("notify")).json.replies).toBe(true);
    expect((await watchbill("notify", ntfy.url)).json.replies).toBe(false);
  });

  test("ends the buttons that are out when replies go off", async () => {
    const { ask, watchbill, buttonsOf } = await withReplies();
    const id = await ask("Drop it?");
    await watchbill("notify", "--no-replies");
    await tap((await buttonsOf("Drop it?"))[0]);
    await watchbill("notify", "--replies");
    expect((await watchbill("wait", id, "--timeout", "0")).exitCode).toBe(124);
  });

  test("finds out what a protected server must allow, and keeps the token out of the buttons", async () => {
    const { box, watchbill, startAsking } = project();
    const ntfy = await NtfyServer.start({ "auth-file": "users.db", "auth-default-access": "deny-all" });
    await ntfy.administer("user", "add", "me");
    await ntfy.administer("access", "me", new URL(ntfy.url).pathname.slice(1), "read-write");
    [ntfy.token] = /tk_\w+/.exec(await ntfy.administer("token", "add", "me"));
    box.env.NTFY_TOKEN = ntfy.token;
    const refused = await watchbill("notify", ntfy.url, "--replies");
    expect(refused).toMatchObject({ exitCode: 1, json: { code: "replies_refused" } });
    for (const [, words] of refused.stderr.matchAll(/`ntfy (access .*?)`/g))
      await ntfy.administer(...words.replace("YOUR_USER", "me").split(" "));
    const { exitCode, stderr } = await watchbill("notify", ntfy.url, "--replies");
    expect(exitCode, stderr).toBe(0);

    const agent = startAsking("Drop it?");
    const push = await until(async () => (await ntfy.events()).find(({ actions }) => actions));
    expect(JSON.stringify(push)).not.toContain(ntfy.token);
    expect(await tap(push.actions[0])).toBe(200);
    expect(await agent.finished).toMatchObject(answered("A: Drop"));
  });
});

needs("ntfy", "a client's permission prompt", () => {
  async function prompted(flags) {
    const shop = await withReplies({}, flags);
    const event = {
      session_id: "s",
      cwd: shop.box.project,
      tool_name: "Bash",
      tool_input: { command: "make secret" },
    };
    const started = Date.now();
    const hook = shop.box.start("watchbill", ["hook", "permission", "--client", "codex"], {
      input: JSON.stringify(event),
      env: { WATCHBILL_UNATTENDED: "1" },
    });
    await shop.buttonsOf("Allow Bash");
    expect(Date.now() - started).toBeGreaterThanOrEqual(30_000);
    return { ...shop, hook, push: (await shop.pushesOf("Allow Bash"))[0] };
  }

  test("is pushed after 30 seconds, with its command and buttons only if approvals are on", async () => {
    const [plain, approving] = await Promise.all([prompted([]), prompted(["--approvals"])]);
    expect(JSON.stringify(plain.push)).not.toMatch(/make secret|actions/);
    plain.hook.killGroup();
    await plain.hook.finished;
    await until(async () => (await plain.ntfy.showing()).length === 1);

    expect(approving.push.message).toContain("make secret");
    await tap(approving.push.actions[0]);
    expect((await approving.hook.finished).json.hookSpecificOutput.decision).toEqual({ behavior: "allow" });
  });

  test("cannot be opened to a phone by an agent", async () => {
    const [{ box }, ntfy] = [project(), await NtfyServer.start()];
    const flags = ["notify", ntfy.url, "--replies", "--approvals"];
    const refused = await box.run("watchbill", flags, { env: { CLAUDE_CODE_SESSION_ID: "s" } });
    expect(refused).toMatchObject({ exitCode: 1, json: { code: "person_only" } });
  });
});
