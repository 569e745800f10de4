import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { openContext } from "@watchbill/storage";
import { escalationBuilder, sandbox } from "@watchbill/testkit";

export const QUEUE = "data/escalations";

export const context = await openContext();

export const record = escalationBuilder(() => ({ timestamp: "2026-03-02T09:15:00.250000+00:00" }));

export const filing = (fields = {}) => ({
  task_id: "7",
  agent_role: "coder",
  category: "task_failure",
  summary: "Tests hang",
  severity: "blocking",
  ...fields,
});

export const promotion = (member_ids, fields = {}) => ({
  task_id: "7",
  agent_role: "watcher",
  root_cause: "db-pool",
  evidence: "Same trace",
  options: ["Grow it"],
  summary: "Grow the pool?",
  member_ids,
  ...fields,
});

export const ruling = (fields = {}) => ({ escalation_id: "esc-7-1", resolution: "Go on", ...fields });

/** `{task_id: 7}` becomes `--task-id 7`. */
export function flags(parameters) {
  return Object.entries(parameters).flatMap(([name, value]) => {
    const flag = `--${name.replaceAll("_", "-")}`;
    return value === true ? [flag] : [value].flat().flatMap((item) => [flag, `${item}`]);
  });
}

/** A project whose queue holds `records`, and any other `files`. */
export async function project(records = [], files = {}) {
  const box = sandbox();
  mkdirSync(box.path(QUEUE), { recursive: true });
  box.write({ ...Object.fromEntries(records.map((each) => [`${each.id}.json`, each])), ...files }, QUEUE);
  const queue = await context.storage.queues.at(box.path(QUEUE));
  const names = () => readdirSync(queue.id, { recursive: true }).sort();
  return {
    box,
    queue,
    names,
    get: (id) => {
      const name = names().findLast((each) => `/${each}`.endsWith(`/${id}.json`) && !each.startsWith("."));
      return name && escalationSchema.parse(box.readJson(QUEUE, name));
    },
    has: (name) => existsSync(box.path(QUEUE, name)),
    run: (args, options) => box.run("escalation-queue", args, options),
    /** Every file but the locks, with its text. */
    contents: () =>
      names()
        .filter((name) => !name.endsWith(".lock") && statSync(box.path(QUEUE, name)).isFile())
        .map((name) => [name, box.read(QUEUE, name)]),
  };
}
