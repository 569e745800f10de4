// A watcher that follows the skill to the letter, from Friday evening to Monday morning.
import { readdirSync, renameSync } from "node:fs";
import { needs, sandbox } from "@watchbill/testkit";
import { expect, test, vi } from "vitest";
import { Agent, queueFiles } from "./agent.ts";
import { readPage } from "./pages.ts";
import { playbook, SKILL } from "./watcher.ts";

const QUESTIONS = 200;
const BURST = 10;
const DETAIL = "The nightly upload has failed twice, and the report waits for it. ".repeat(4);

const { prepare } = playbook("question", "prepare");
const { pin } = playbook("pins", "pin", "hold");
const { done } = playbook("answers", "done");
const { resolve } = playbook("resolving", "resolve", "route");
const { announce } = playbook("away", "announce");
const gate = playbook("gate", "check", "anchor", "launch", "land", "charge", "outcome");

/** Counts every byte that reaches its context. */
class Watcher extends Agent {
  bytes = 0;
  pages = new Set();

  start(script, values) {
    const child = super.start(script, values);
    child.finished.then(({ stdout, stderr }) => {
      this.bytes += Buffer.byteLength(stdout + stderr);
    });
    return child;
  }

  read(...pages) {
    for (const page of pages.map((name) => name.replace(/^[^/]+$/, "escalation-watcher/$&"))) {
      if (!this.pages.has(page)) this.bytes += Buffer.byteLength(readPage(`skills/${page}`));
      this.pages.add(page);
    }
  }

  async launch() {
    this.values.CLAUDE_CODE_SESSION_ID = `watcher-${this.values.CLAUDE_PID}`;
    this.read("SKILL.md");
    const { handover } = (await this.run(SKILL.start)).json;
    if (handover) this.read("handover.md");
    await this.run(SKILL.brief);
    return handover;
  }

  /** Handles what `next` brings until it is idle, and notes each item in `handled`. */
  async drain(handled) {
    for (let items = await this.next(SKILL.next); items.length > 0; items = await this.next(SKILL.next)) {
      for (const item of items) {
        this.read(item.playbook);
        await this.handle(item, { ID: item.id });
        handled.push(`${item.kind} ${item.id}`);
      }
    }
  }

  handle({ kind, playbook, question, task, category, worktree }, values) {
    if (kind !== "record") return this.run({ brief: SKILL.brief, answer: done }[kind], values);
    if (playbook.endsWith("/pins.md")) return this.run(pin, values);
    if (playbook.endsWith("/failures.md"))
      return this.fix({ ...values, TASK: task, CATEGORY: category, WORKTREE: worktree });
    this.read("resolving.md");
    return this.run(question.startsWith("Confirm") ? resolve : prepare, values);
  }

  async fix(values) {
    this.read("gate.md", "merges.md", "resolving.md");
    const found = { proposal_text: "Import it.", risk_label: "low", files_referenced: ["cart.ts"] };
    this.box.write({ "proposal.json": { ...(await this.run(gate.anchor, values)).json, ...found } });
    const { head_sha, investigated_at } = (await this.run(gate.check, values)).json;
    await this.run(gate.launch, { ...values, HEAD_SHA: head_sha, INVESTIGATED_AT: investigated_at });
    this.box.commit({ "cart.ts": "fixed" }, values.WORKTREE);
    await this.run(gate.land, { ...values, VERIFY: "grep -q fixed cart.ts" });
    await this.run(`${gate.outcome}\n${resolve}`, values);
  }
}

needs(["git", "flock"], "a weekend", () => {
  test("nothing is lost or handled twice, in under 500 KB", { timeout: 900_000 }, async () => {
    const box = sandbox({ "data/escalations/.keep": "" });
    box.repository({ "cart.ts": "broken" });
    box.git(["worktree", "add", "--quiet", "../fix"]);
    const file = (records) => {
      box.write(queueFiles("staged", records));
      for (const name of readdirSync(box.path("staged")))
        renameSync(box.path("staged", name), box.path("data/escalations", name));
    };
    // One asker's client ends on Saturday. The other is still there on Monday.
    const clients = { ended: box.start("cat"), living: box.start("cat") };
    const as = (name) => ({ env: { CLAUDE_CODE_SESSION_ID: name, CLAUDE_PID: `${clients[name].pid}` } });
    const asked = { ended: [], living: [] };
    const expected = [];
    const handled = [];
    const first = new Watcher(box);
    const second = new Watcher(box, process.ppid);
    let watcher = first;

    await first.launch();
    expect(first.bytes).toBeLessThan(12_000);
    first.read("away.md");
    await first.run(announce);

    const events = {
      20: () => {
        file({
          "esc-901-1": { level: 1 },
          "esc-902-1": { level: 1 },
          "esc-900-1": { members: ["esc-901-1", "esc-902-1"] },
        });
        expected.push("record esc-900-1");
      },
      40: () => {
        file({ "esc-910-1": { pin_declared_by: ["task 31"] } });
        expected.push("record esc-910-1");
      },
      60: () => {
        file({ "esc-920-1": { category: "task_failure", worktree: box.path("../fix") } });
        expected.push("record esc-920-1");
      },
      80: async () => {
        file({ "esc-930-1": {} });
        expect(await first.next(SKILL.next)).toMatchObject([{ id: "esc-930-1" }]);
        // With this lock held, `prepare` stops between its decision and its preparation.
        const lock = box.start("flock", [
          `${box.fleet}/sitting/preparation.json.lock`,
          "sh",
          "-c",
          "echo held; cat",
        ]);
        await lock.printed(/held/);
        const preparing = first.start(prepare, { ID: "esc-930-1" });
        await vi.waitFor(() => box.read(box.fleet, "decisions/shop-esc-930-1.json"), { timeout: 60_000 });
        preparing.killGroup();
        lock.killGroup();
        expect((await preparing.finished).signal).toBe("SIGKILL");
        expected.push("record esc-930-1");
      },
      100: async () => {
        await first.run(SKILL.stop);
        file({ "esc-940-1": {} });
        expected.push("record esc-940-1");
        expect(await second.launch()).toMatchObject({
          new: { count: 1 },
          gone: { count: 0 },
          notes: [{ section: "traps" }],
        });
        await second.run(announce);
        expect((await first.start(SKILL.next).finished).exitCode).toBe(75);
        watcher = second;
      },
    };

    for (let count = 0; count < QUESTIONS; count += BURST) {
      await events[count]?.();
      for (const name of ["ended", "living"]) {
        const question = ["ask", `Upload batch ${count} again?`, "--detail", DETAIL];
        asked[name].push((await box.run("escalation-queue", question, as(name))).json.id);
        expected.push(`record ${asked[name].at(-1)}`);
      }
      for (let task = count + 2; task < count + BURST; task++) {
        const summary =
          task % 4 === 0 ? `Confirm that migration ${task} ran` : `Is upload ${task} worth another try?`;
        file({ [`esc-${task}-1`]: { category: "question", summary, detail: DETAIL } });
        expected.push(`record esc-${task}-1`);
      }
      await watcher.drain(handled);
      const idle = await watcher.start(SKILL.next.replace("540", "0.05")).finished;
      expect([idle.exitCode, (idle.stdout + idle.stderr).length <= 200]).toEqual([124, true]);
    }
    clients.ended.kill();
    await clients.ended.finished;
    expect(box.read("data/escalations/afk-digest.md")).toMatch(/esc-900-1.*B3 920 — merged/s);

    // Monday: the person comes back, reads the brief, and answers everything from their own shell.
    await second.run("prepare-sitting posture --human-turn");
    await second.drain(handled);
    await box.run("prepare-sitting", ["brief"]);
    const { live } = (await box.run("prepare-sitting", ["brief", "--peek", "--json"])).json;
    const answered = await box.run("prepare-sitting", ["answer", ...live.map(({ number }) => `${number}=A`)]);
    expect(answered.exitCode, answered.stderr).toBe(0);
    await second.drain(handled);
    await second.run(SKILL.stop);
    expected.push("brief brief", ...asked.ended.map((id) => `answer ${id}`));

    expect(handled.toSorted()).toEqual(expected.toSorted());
    expect((await box.run("escalation-queue", ["list", "--ids"])).lines).toEqual(["esc-910-1"]);
    expect((await box.run("decision-registry", ["list-decisions"])).json).toMatchObject([
      { escalation_id: "esc-910-1" },
    ]);
    const { answered_not_done } = (await box.run("prepare-sitting", ["brief", "--json"])).json;
    expect(JSON.stringify(answered_not_done).match(/esc-ask-\d+/g)).toEqual(
      expect.arrayContaining(asked.living),
    );
    expect(answered_not_done).toHaveLength(asked.living.length);
    expect(box.git(["show", "main:cart.ts"])).toBe("fixed");
    process.stderr.write(`The weekend's watchers read ${first.bytes + second.bytes} bytes.\n`);
    expect(first.bytes + second.bytes).toBeLessThan(500_000);
  });
});
