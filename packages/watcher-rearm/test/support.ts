import { mkdirSync, renameSync } from "node:fs";
import { escalationBuilder, sandbox } from "@watchbill/testkit";

export const QUEUE = "data/escalations";
export const EXCLUDE_FILE = `${QUEUE}/.watcher-rearm-exclude`;

export const record = escalationBuilder(() => ({ task_id: "7", summary: "The build fails" }));

/** A project with an empty queue, written to as the Python tools do: by renaming a finished file. */
export function project(files = {}) {
  const box = sandbox(files);
  mkdirSync(box.path(QUEUE), { recursive: true });
  return Object.assign(box, {
    file(id, fields = {}) {
      box.write({ [`${id}.tmp`]: record(id, fields) }, QUEUE);
      renameSync(box.path(QUEUE, `${id}.tmp`), box.path(QUEUE, `${id}.json`));
    },
    scan: (args = [], options = {}) => box.run("watcher-rearm", ["--timeout", "0", ...args], options),
    async arm(args = [], options = {}) {
      const watcher = box.start("watcher-rearm", args, options);
      await watcher.printed(/^WATCHER_REARM_ARMED$/m);
      return watcher;
    },
  });
}

export const lastLine = ({ stderr }) => stderr.trimEnd().split("\n").at(-1);
