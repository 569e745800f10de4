import { chmodSync } from "node:fs";
import { needs } from "@watchbill/testkit";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, onTestFinished, test, vi } from "vitest";
import { PREPARE, recordFile, watching } from "./support.ts";

needs("tmux", "a session in tmux", () => {
  test("owns its record while it runs, and hands it back when it ends", async () => {
    const client = '#!/bin/sh\nprintf "%s" "$1" > prompt; exec cat\n';
    const id = "esc-a;b $(touch hacked)-1";
    const { box, begin, shift, brief } = await watching({ ...recordFile(id), "bin/claude": client });
    chmodSync(box.path("bin/claude"), 0o755);
    Object.assign(box.env, { PATH: `${box.path("bin")}:${box.env.PATH}`, TMUX_TMPDIR: box.home });
    onTestFinished(async () => void (await box.run("tmux", ["kill-server"])));

    const { session } = (await shift("spawn", id)).json;
    await vi.waitFor(() => expect(box.read("prompt")).toContain(`'${id}'`), { timeout: 60_000 });
    expect(() => box.read("hacked")).toThrow();
    expect(await brief()).toContain(`session ${session}`);

    const waiting = begin("next");
    await box.run("tmux", ["kill-session", "-t", session]);
    expect((await waiting.finished).json.items).toMatchObject([{ id, session_ended: session }]);
    expect(await brief()).not.toContain(`session ${session}`);
  });
});

needsPostgres("a watch on a database", (newDatabase) => {
  test("wakes for a question, prepares it, takes its answer and hands over", async () => {
    const database = await newDatabase();
    const env = { WATCHBILL_DATABASE_URL: database.url("person"), WATCHBILL_PROJECT: "shop" };
    const { box, begin, shift, next, brief, started } = await watching({}, env);
    const client = box.start("cat");
    const waiting = begin("next");
    const asker = {
      CLAUDE_CODE_SESSION_ID: "asker",
      CLAUDE_PID: `${client.pid}`,
      WATCHBILL_DATABASE_URL: database.url("agent"),
    };
    const { id } = (await box.run("escalation-queue", ["ask", "Upload again?"], { env: asker })).json;
    expect((await waiting.finished).json.items).toMatchObject([{ id }]);
    await shift("prepare", id, ...PREPARE);
    expect(await brief()).toContain("Retry?");
    await box.run("prepare-sitting", ["answer", "1=A"]);
    client.kill();
    await client.finished;
    expect(await next()).toMatchObject([{ kind: "answer", answer: "A: Yes" }]);
    await shift("done", id);
    expect(await next()).toEqual([]);
    await shift("stop", "--reason", "Done", "--note", "traps=Clocks");
    const successor = (await shift("start")).json;
    expect(successor.token).toBeGreaterThan(started.token);
    expect(successor.handover.notes).toEqual([{ section: "traps", text: "Clocks" }]);
  });
});
