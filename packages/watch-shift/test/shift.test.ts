import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { openFiles } from "@watchbill/storage/files/storage";
import { expect, test, vi } from "vitest";
import { PREPARE, QUEUE, recordFile, watching } from "./support.ts";

test("it shares the single-purpose watcher's lease, and writes nothing once that has passed on", async () => {
  const { box, begin, shift, started } = await watching();
  const rival = ["--name", started.lease, "--slug", "rival"];
  expect((await box.run("lease-cli", ["lease-claim", ...rival])).lines[0]).toBe("decision=stand-down");
  expect((await box.run("watch-shift", ["start", "--slug", "rival", "--lease", "watcher-x"])).exitCode).toBe(
    75,
  );

  const waiting = begin("next");
  await box.run("lease-cli", ["lease-release", ...rival, "--force"]);
  await box.run("lease-cli", ["lease-claim", ...rival]);
  expect((await waiting.finished).exitCode).toBe(75);
  box.write(recordFile("esc-7-1"));
  expect(await shift("prepare", "esc-7-1", ...PREPARE)).toMatchObject({
    exitCode: 75,
    stderr: expect.stringContaining("rival"),
  });
  expect(existsSync(`${box.fleet}/decisions`)).toBe(false);
});

test("a record is offered until it is prepared, and again for a change that the watcher has not read", async () => {
  const { box, begin, shift, next, brief } = await watching();
  const waiting = begin("next");
  await box.run("escalation-queue", ["ask", "Upload again?"]);
  const { items } = (await waiting.finished).json;
  expect(items).toMatchObject([
    { id: "esc-ask-1", question: "Upload again?", playbook: "escalation-watcher/question.md" },
  ]);
  expect(await next("--skip", "esc-ask-1")).toEqual([]);

  await box.run("escalation-queue", ["amend", "esc-ask-1", "--detail", "It costs $40."]);
  await shift("prepare", "esc-ask-1", ...PREPARE);
  expect(await next()).toMatchObject([{ changed: true, detail: "Amended: It costs $40." }]);
  await shift("prepare", "esc-ask-1", ...PREPARE);
  expect(await shift("next", "--timeout", "0.05")).toMatchObject({
    exitCode: 124,
    stdout: '{"items":[],"posture":"attended"}\n',
    stderr: "",
  });
  expect((await box.run("watcher-rearm", ["--timeout", "0"])).exitCode).toBe(124);

  // Nothing that the watcher read was a showing.
  expect((await box.run("prepare-sitting", ["answer", "1=A"])).exitCode).not.toBe(0);
  expect(await brief()).toMatch(/Retry\?.*Yes.*No.*It is back/s);
});

test("a bad preparation stores nothing, and one that cannot be stored is held back without hiding the rest", async () => {
  const { box, shift, next } = await watching({
    ...recordFile("esc-7-1"),
    ...recordFile("esc-8-1", { pin_declared_by: ["task 3"] }),
  });
  expect(await shift("prepare", "esc-7-1", ...PREPARE, "--recommend", "C")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("A, B"),
  });
  expect(existsSync(`${box.fleet}/decisions`)).toBe(false);

  box.write({ "sitting/preparation.json": "{" }, box.fleet);
  expect((await shift("prepare", "esc-7-1", ...PREPARE)).exitCode).toBe(1);
  expect((await shift("done", "esc-8-1", "--resolution", "Fine")).json.code).toBe("declared_pin_refused");
  expect((await shift("next", "--timeout", "0")).json).toMatchObject({
    items: [{ id: "esc-8-1", pin: "declared by task 3" }],
    backing_off: 1,
  });
  expect(await next("--skip", "esc-8-1")).toEqual([]);
});

test("while nothing can be stored, it waits out its time before it offers", async () => {
  const { box, shift } = await watching(recordFile("esc-7-1"));
  const [state] = readdirSync(`${box.fleet}/tables/watch-shifts`);
  mkdirSync(`${box.fleet}/tables/watch-shifts/${state}.lock`);
  const started = Date.now();
  expect((await shift("next", "--timeout", "1.5")).json).toMatchObject({
    items: [{ id: "esc-7-1" }],
    cannot_store: expect.stringContaining(".lock"),
  });
  expect(Date.now() - started).toBeGreaterThanOrEqual(1500);
});

test("a client's prompt is neither offered nor within reach", async () => {
  const { box, shift, next } = await watching();
  const prompts = await openFiles(() => {}, box.fleet).queues.prompts(box.project);
  await prompts.ensure();
  const [record] = Object.values(
    recordFile("esc-ask-1", { category: "prompt_permission", options: ["Allow", "Deny"] }),
  );
  box.write({ "esc-ask-1.json": record }, prompts.id);
  expect(await next()).toEqual([]);
  for (const call of [["start"], ["done", "esc-ask-1", "--resolution", "A: Allow"]]) {
    expect((await shift(...call, "--queue-dir", prompts.id)).exitCode).not.toBe(0);
  }
  expect((await prompts.get("esc-ask-1")).status).toBe("pending");
});

test("a due brief is offered until one is shown", async () => {
  const { box, next, brief } = await watching();
  box.write({ [`${QUEUE}/l2-last-human-turn`]: "2026-03-02T07:00:00Z" });
  await box.run("prepare-sitting", ["posture", "--human-turn"]);
  await box.run("prepare-sitting", ["brief", "--peek"]);
  expect(await next()).toMatchObject([{ kind: "brief" }]);
  await brief();
  expect(await next()).toEqual([]);
});

test("an unreadable record is a finding, which a stop hands over", async () => {
  const { box, shift, next } = await watching({ [`${QUEUE}/esc-7-1.json`]: "{" });
  expect(await next()).toMatchObject([{ kind: "finding", text: expect.stringContaining("esc-7-1.json") }]);
  expect((await shift("stop", "--reason", "Reboot")).json.released).toBe(true);
  expect(box.read(QUEUE, "l2-handover.md")).toMatch(/Reboot.*Untriaged.*esc-7-1\.json/s);
  rmSync(box.path(QUEUE, "esc-7-1.json"));
  await shift("start");
  expect(await next()).toEqual([]);
});

test("a spawned session owns its record, and is given none of its text or of the watcher's identity", async () => {
  const { box, shift, next, brief } = await watching(recordFile("esc-7-1", { summary: "$(touch hacked)" }));
  expect((await shift("spawn", "esc-7-1", "--command", "exit 3")).json.code).toBe("not_started");
  const spawn = ["spawn", "esc-7-1", "--command", "env >> seen"];
  const { session } = (await shift(...spawn)).json;
  expect((await shift(...spawn)).json).toEqual({ id: "esc-7-1", session, started: false });
  await vi.waitFor(() => expect(box.read("seen")).toContain("WATCHBILL_ID=esc-7-1"), { timeout: 60_000 });
  expect(box.read("seen")).not.toMatch(/hacked|CLAUDE_PID|CLAUDE_CODE_SESSION_ID/);
  expect(await brief()).toMatch(new RegExp(`Standing.*session ${session}`, "s"));
  expect(await next()).toEqual([]);
});
