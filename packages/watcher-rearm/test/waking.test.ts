import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, renameSync } from "node:fs";
import { formatTimestamp } from "@watchbill/shared/time";
import fc from "fast-check";
import { expect, test } from "vitest";
import { oldest } from "../src/waking.ts";
import { EXCLUDE_FILE, project, QUEUE, record } from "./support.ts";

test("the oldest is the earliest instant, whatever its zone", () => {
  const filing = fc.record({ at: fc.integer({ min: 0, max: 1e8 }), zone: fc.integer({ min: 0, max: 9 }) });
  fc.assert(
    fc.property(fc.array(filing, { minLength: 1 }), (filings) => {
      const records = filings.map(({ at, zone }) => ({
        at,
        timestamp: formatTimestamp(at + zone * 3_600_000).replace("+00", `+0${zone}`),
      }));
      expect(oldest(records, expect.unreachable).at).toBe(Math.min(...filings.map(({ at }) => at)));
    }),
  );
});

test("the scan takes the oldest match, and an unreadable time before that", async () => {
  const box = project();
  const early = "2020-01-01T00:00:00Z";
  const filter = ["--level", "1", "--task-id", "7"];
  box.file("esc-7-1", { level: 1 });
  box.file("esc-other-2", { level: 1, timestamp: "2026-03-02T10:00:00+05:00" });
  box.file("esc-7-3", { level: 2, timestamp: early });
  box.file("esc-7-4", { level: 1, timestamp: early, task_id: "70" });
  box.file("esc-7-5", { level: 1, timestamp: early, status: "resolved" });
  expect((await box.scan(filter)).json.id).toBe("esc-other-2");
  box.file("esc-7-6", { level: 1, timestamp: "yesterday" });
  const fired = await box.scan(filter);
  expect(fired.json.id).toBe("esc-7-6");
  expect(fired.stderr).toMatch(/^WARNING: esc-7-6 .*"yesterday"/m);
});

test("bad files are each named once, and hide nothing", async () => {
  const box = project();
  box.write({ "esc-1-1.json": "{", "esc-1-2.json": Buffer.from([0xff]), "esc-1-3.json": "[]" }, QUEUE);
  mkdirSync(box.path(QUEUE, "esc-1-4.json"));
  execFileSync("mkfifo", [box.path(QUEUE, "esc-1-5.json")]);
  const { stderr, exitCode } = await box.run("watcher-rearm", ["--timeout", "0.01"]);
  expect(exitCode).toBe(124);
  expect(stderr.match(/^WARNING: skipped \S+/gm)).toEqual(
    [1, 2, 3, 4, 5].map((number) => `WARNING: skipped esc-1-${number}.json:`),
  );
  box.file("esc-7-1");
  expect((await box.scan()).json.id).toBe("esc-7-1");
});

test("a rewrite wakes it once the record matches, and a close does not", async () => {
  const box = project();
  box.file("esc-7-2", { level: 1 });
  const watcher = await box.arm(["--level", "2"]);
  box.file("esc-7-1", { level: 2, status: "dismissed" });
  box.file("esc-7-2", { level: 2 });
  expect((await watcher.finished).json.id).toBe("esc-7-2");
});

test("exclusions match the file's name or the id, however the file was saved", async () => {
  const box = project({
    [EXCLUDE_FILE]: "\ufeffesc-7-1\r\n# esc-7-9\r\n  esc-7-2.json \r\nesc-7-3  # why\r\n\r\nesc-inner",
  });
  for (const number of [1, 2, 3, 5, 6, 9]) box.file(`esc-7-${number}`);
  box.write({ "esc-7-4.json": record("esc-inner") }, QUEUE);
  expect((await box.scan(["--exclude-id", "esc-7-5", "--exclude-id", "esc-7-6.json"])).json.id).toBe(
    "esc-7-9",
  );
});

test("an id added to the exclude file counts at once, and one taken out wakes it", async () => {
  const box = project({ "elsewhere/skip": "esc-7-2\n" });
  box.file("esc-7-2");
  const watcher = await box.arm(["--exclude-file", "elsewhere/skip"]);
  appendFileSync(box.path("elsewhere/skip"), "esc-7-1\n");
  box.file("esc-7-1");
  box.write({ edited: "esc-7-1\n" });
  renameSync(box.path("edited"), box.path("elsewhere/skip"));
  expect((await watcher.finished).json.id).toBe("esc-7-2");
});

test("an unreadable exclude file excludes nothing, and says so", async () => {
  const box = project({ [EXCLUDE_FILE]: Buffer.from("\ufeffesc-7-1\n", "utf16le") });
  box.file("esc-7-1");
  const fired = await box.scan();
  expect(fired.json.id).toBe("esc-7-1");
  expect(fired.stderr).toMatch(/^WARNING: .* excludes nothing.*not UTF-8/m);
});

test("--baseline names what it hides, and hides it even when rewritten", async () => {
  const box = project();
  box.file("esc-7-1");
  box.file("esc-7-2", { status: "resolved" });
  const watcher = await box.arm(["--baseline"]);
  box.file("esc-7-1", { triage_note: "seen" });
  box.file("esc-7-3");
  const fired = await watcher.finished;
  expect(fired.json.id).toBe("esc-7-3");
  expect(fired.stderr).toMatch(/^WARNING: --baseline hides 1 pending escalation: esc-7-1$/m);
});
