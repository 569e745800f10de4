import { mkdirSync, rmSync } from "node:fs";
import type { Case } from "../measure.ts";
import { againstInotifywait, staged, timeToExit } from "../wake.ts";

const RECORD = {
  id: "esc-7-1",
  task_id: "7",
  agent_role: "coder",
  severity: "blocking",
  category: "task_failure",
  summary: "The build fails",
  detail: "A line of the log.\n".repeat(100),
};

export const measure: Case = async (box) => {
  mkdirSync(box.path("queue"));
  const target = { work: "watcher-rearm, from the rename to its exit", limit: 1.6 };
  return [
    await againstInotifywait(box, "queue", target, async () => {
      rmSync(box.path("queue/esc-7-1.json"), { force: true });
      const watcher = box.start("watcher-rearm", ["--queue-dir", "queue"]);
      await watcher.printed(/WATCHER_REARM_ARMED/);
      return timeToExit(watcher, staged(box, "queue/esc-7-1.json", RECORD));
    }),
  ];
};
