import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, utimesSync } from "node:fs";
import { needs, until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { EXCLUDE_FILE, project, QUEUE, record } from "./support.ts";

const EVENT_LIMIT = "/proc/sys/fs/inotify/max_queued_events";

test("nothing filed before, during or after the start is missed", async () => {
  const box = project();
  // Each watcher has a task of its own, filed at one of the steps of its start.
  const tasks = Array.from({ length: 12 }, (_, task) => `${task}`);
  const file = (task) => box.file(`esc-${task}-1`, { task_id: task });
  file(tasks[0]);
  const watchers = tasks.map((task) => box.start("watcher-rearm", ["--task-id", task]));
  const moments = [/level=/, /append its id/, /ARMED/];
  await Promise.all(
    tasks.slice(1).map(async (task) => {
      if (task % 4 < moments.length) await watchers[task].printed(moments[task % 4]);
      file(task);
    }),
  );
  const fired = await Promise.all(watchers.map((watcher) => watcher.finished));
  expect(fired.map(({ json }) => json.task_id)).toEqual(tasks);
});

test("a file written in place is read again when the write ends", async () => {
  const box = project();
  const text = JSON.stringify(record("esc-7-1"));
  const watcher = await box.arm();
  box.write({ "esc-7-1.json": text.slice(0, 40) }, QUEUE);
  await watcher.printed(/WARNING: skipped esc-7-1.json/);
  appendFileSync(box.path(QUEUE, "esc-7-1.json"), text.slice(40));
  expect((await watcher.finished).json.id).toBe("esc-7-1");
});

test.for([
  ["moved away", (folder) => renameSync(folder, `${folder}.old`)],
  ["deleted", (folder) => rmSync(folder, { recursive: true })],
])("it delivers from a new folder after the old one is %s", async ([, remove]) => {
  const box = project();
  const watcher = await box.arm();
  remove(box.path(QUEUE));
  box.file("esc-7-1");
  expect((await watcher.finished).json.id).toBe("esc-7-1");
});

test.for([
  ["data/escalations appears", {}, QUEUE],
  ["a config names another folder", { "dark-factory-orchestrator.yaml": "escalation: {queue_dir: q}" }, "q"],
])("it delivers from the project's new queue when %s", async ([, files, folder]) => {
  const box = project();
  rmSync(box.path(QUEUE), { recursive: true });
  const watcher = await box.arm();
  box.write({ ...files, [`${folder}/esc-7-1.json`]: record("esc-7-1") });
  expect((await watcher.finished).json.id).toBe("esc-7-1");
});

test.runIf(existsSync(EVENT_LIMIT))(
  "it delivers what was filed while the kernel dropped events",
  async () => {
    const box = project({ [`${QUEUE}/0`]: "", [`${QUEUE}/1`]: "" });
    const watcher = await box.arm();
    watcher.kill("SIGSTOP");
    await until(() => /\) T /.test(readFileSync(`/proc/${watcher.pid}/stat`, "utf8")));
    // Two files in turn, since the kernel merges an event with an equal one before it.
    for (let left = Number(readFileSync(EVENT_LIMIT, "utf8")); left >= 0; left--) {
      utimesSync(box.path(QUEUE, `${left % 2}`), 1, 1);
    }
    box.file("esc-7-1");
    watcher.kill("SIGCONT");
    expect((await watcher.finished).json.id).toBe("esc-7-1");
  },
);

needs("strace", "with the kernel's limit reached", () => {
  async function armFailing(box, call, error) {
    const fault = ["-e", `trace=${call}`, "-e", `inject=${call}:error=${error}`];
    const watcher = box.start("strace", ["-o", "/dev/null", ...fault, "watcher-rearm"]);
    await watcher.printed(/WARNING: checking .* once a second[\s\S]*WATCHER_REARM_ARMED/);
    return watcher;
  }

  test("on watches, it finds a new record", async () => {
    const box = project();
    const watcher = await armFailing(box, "inotify_add_watch", "ENOSPC");
    box.file("esc-7-1");
    const fired = await watcher.finished;
    expect(fired.json.id).toBe("esc-7-1");
    expect(fired.stderr.match(/WARNING/g)).toHaveLength(1);
  });

  test("on instances, it notices an exclude file emptied in place", async () => {
    const box = project({ [EXCLUDE_FILE]: "esc-7-1\n" });
    box.file("esc-7-1");
    const watcher = await armFailing(box, "inotify_init1", "EMFILE");
    box.write({ [EXCLUDE_FILE]: "" });
    expect((await watcher.finished).json.id).toBe("esc-7-1");
  });
});
