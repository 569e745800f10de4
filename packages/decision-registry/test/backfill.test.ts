import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { escalation, fleet } from "./fixtures.ts";

test("each unstamped decision gets the queue that the evidence supports, or unknown", async () => {
  const { box, queue, raise, run, store, stored } = fleet();
  const recon = box.path("recon");
  raise("esc-1-1", {}, "archive/2026-03-01");
  raise("esc-2-1");
  box.write({ "esc-2-1.json": escalation("esc-2-1") }, recon);
  symlinkSync(queue, box.path("again"));
  const cases = {
    a: ["esc-1-1", null],
    b: ["esc-2-1", null],
    c: ["esc-2-1", "watcher-shop-1"],
    d: [null, null],
    e: ["esc-3-1", null],
    f: ["esc-2-1", "someone"],
  };
  for (const [id, [escalation_id, session_id]] of Object.entries(cases)) {
    store({ id, escalation_id, session_id, escalations_dir: "" });
  }
  store({ id: "closed", state: "answered", escalations_dir: "" });
  store({ id: "stamped" });
  const backfill = (...args) =>
    run(
      ...["backfill-queue-stamps", "--queue", queue, "--queue", "again", "--queue", "recon"],
      ...["--recon-queue", "recon", "--orch-queue", `SHOP=${queue}`, ...args],
    );
  const both = `holders=[${queue},${recon}]`;

  expect((await backfill()).lines).toEqual([
    "mode: DRY RUN (pass --apply to write)",
    "candidates: 6",
    `a project=shop escalation_id=esc-1-1 session_id=None holders=[${queue}] -> ${queue} (unique-hit)`,
    `b project=shop escalation_id=esc-2-1 session_id=None ${both} -> ${recon} (tiebreak-recon)`,
    `c project=shop escalation_id=esc-2-1 session_id=watcher-shop-1 ${both} -> ${queue} (tiebreak-orch)`,
    "d project=shop escalation_id=None session_id=None holders=[-] -> <unknown> (no-escalation-id)",
    "e project=shop escalation_id=esc-3-1 session_id=None holders=[-] -> <unknown> (no-holders)",
    `f project=shop escalation_id=esc-2-1 session_id=someone ${both} -> <unknown> (ambiguous-uncorroborated)`,
    "---- summary ----",
    "candidates: 6",
    "  unique-hit: 1",
    "  tiebreak-recon: 1",
    "  tiebreak-orch: 1",
    "  no-escalation-id: 1",
    "  no-holders: 1",
    "  ambiguous-uncorroborated: 1",
    "unusable queues: 0   unusable tiebreak queues: 0",
    "written: 0   write-failed: 0",
    "nothing was written (dry run)",
  ]);
  const unstamped = await backfill("--verify", "--apply");
  expect(unstamped.exitCode).toBe(2);
  expect(unstamped.lines.slice(-3)).toEqual([
    "UNSTAMPED f project=shop escalation_id=esc-2-1",
    "---- summary ----",
    "unstamped open records: 6",
  ]);
  const applied = await backfill("--apply");
  expect([applied.exitCode, applied.lines[0], applied.lines.at(-1)]).toEqual([
    0,
    "mode: APPLY",
    "written: 6   write-failed: 0",
  ]);
  expect(["a", "b", "f", "closed"].map((id) => stored(id).escalations_dir)).toEqual([
    queue,
    recon,
    "<unknown>",
    "",
  ]);
  expect((await run("backfill-queue-stamps", "--verify")).exitCode).toBe(0);
});

test("each way to fail has an exit code of its own, and stamps nothing", async () => {
  const { folder, queue, run, store, stored } = fleet();
  const before = store({ escalations_dir: "" });
  const backfill = (...args) => run("backfill-queue-stamps", "--apply", ...args);
  expect((await backfill()).exitCode).toBe(3);
  expect((await backfill("--queue", queue, "--orch-queue", "shop")).exitCode).toBe(4);
  expect((await backfill("--queue", queue, "--queue", "typo")).exitCode).toBe(5);
  mkdirSync(join(folder, "shop-esc-7-1.json.lock"));
  const failed = await backfill("--queue", queue);
  expect(failed.exitCode).toBe(1);
  expect(failed.stdout).toMatch(/\(no-holders\) WRITE-FAILED\n.*write-failed: 1\n$/s);
  expect(stored()).toEqual(before);
});
