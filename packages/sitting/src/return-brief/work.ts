// The sections about an orchestrator's work. A project that has no task store or run log adds nothing.

import type { Sitting } from "@watchbill/questions/model";
import { indexBy } from "@watchbill/shared/index-by";
import { inline } from "@watchbill/shared/markdown";
import { isPending } from "@watchbill/shared/schemas/escalation";
import type { Database } from "@watchbill/shared/sqlite";
import {
  DEFAULT_TAG,
  normaliseTaskId,
  openTasksDbIfPresent,
  type Task,
  tasksDbPath,
} from "@watchbill/shared/tasks-db";
import { counted, ellipsize } from "@watchbill/shared/text";
import type { Window } from "@watchbill/shared/time";
import type { QueueHistory } from "./history.ts";
import { countCapHits, landedTasks, openRuns, runsDbPath, spendByModelAndRole } from "./runs.ts";
import { Section } from "./section.ts";

type Projects = Sitting["projects"];

const LONGEST_TITLE = 200;

export async function landed(projects: Projects, window: Window): Promise<Section> {
  const section = new Section();
  for (const { name, root } of projects) {
    const ids = (await fromRuns(section, root, (runs) => landedTasks(runs, window))) ?? [];
    if (ids.length === 0) continue;
    const titles = new Map((await readTasks(section, root)).map(({ id, title }) => [id, title]));
    const lines = ids.map((id) => taskLine(id, titles.get(id)));
    section.list(`${inline(name)}: ${counted(ids.length, "task")}`, lines);
  }
  return section;
}

export async function stuck(projects: Projects, histories: readonly QueueHistory[]): Promise<Section> {
  const section = new Section();
  for (const { name, root } of projects) {
    const blocked = (await readTasks(section, root)).filter(({ status }) => status === "blocked");
    if (blocked.length === 0) continue;
    const own = histories.filter(({ queue }) => queue.projectRoot === root && queue.kind === "project");
    section.shortfalls.push(...own.flatMap(({ shortfalls }) => shortfalls));
    const pending = own.flatMap(({ records }) => records.filter(isPending));
    const byTask = indexBy(pending, ({ task_id }) => [normaliseTaskId(task_id) ?? task_id]);
    const lines = blocked.map(({ id, title }) => {
      const causes = byTask.get(id)?.map((cause) => `${cause.id} (level ${cause.level}): ${cause.summary}`);
      const why = (causes ?? ["no escalation is pending"]).map((text) =>
        inline(ellipsize(`why: ${text}`, 400)),
      );
      return [taskLine(id, title), ...why].join("\n  - ");
    });
    section.list(`${inline(name)}: ${blocked.length} blocked`, lines);
  }
  return section;
}

export async function spend(projects: Projects, window: Window): Promise<Section> {
  const section = new Section();
  for (const { name, root } of projects) {
    const rows = await fromRuns(section, root, (runs) => spendByModelAndRole(runs, window));
    if (rows === undefined) continue;
    const hits = await fromRuns(section, root, (runs) => countCapHits(runs, window));
    const total = rows.reduce((sum, { cost }) => sum + cost, 0);
    section.list(`${inline(name)}: ${dollars(total)}`, [
      ...rows.map(
        ({ model, role, calls, cost }) =>
          `${dollars(cost)} ${inline(`${model} as ${role}`)}, ${counted(calls, "call")}`,
      ),
      ...(hits === undefined ? [] : [counted(hits, "cap hit")]),
    ]);
  }
  return section;
}

function fromRuns<T>(section: Section, root: string, query: (runs: Database) => T): Promise<T | undefined> {
  return section.attempt("runs_db", runsDbPath(root), async () => {
    const runs = await openRuns(root);
    return runs && query(runs);
  });
}

async function readTasks(section: Section, root: string): Promise<Task[]> {
  const read = async (): Promise<Task[] | undefined> => (await openTasksDbIfPresent(root))?.list(DEFAULT_TAG);
  return (await section.attempt("tasks_db", tasksDbPath(root), read)) ?? [];
}

function taskLine(id: string, title: string | undefined): string {
  return inline(title ? `task ${id}: ${ellipsize(title, LONGEST_TITLE)}` : `task ${id}`);
}

function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}
