import { rmSync } from "node:fs";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import type { FileMap, Sandbox } from "@watchbill/testkit/sandbox";
import { againstNode, alternate, type Case, type Figure, timeCommand } from "../measure.ts";

const PENDING = 10_000;
const MEMBERS = 200;

/** A file as writers leave it, with every field: about 2 KB. */
function recordFile(id: string, fields: object = {}): [string, object] {
  const record = escalationSchema.parse({
    id,
    task_id: id.split("-")[1],
    agent_role: "implementer",
    severity: "blocking",
    category: "task_failure",
    summary: "The integration tests time out while waiting for a database connection",
    detail: "The pool was empty for thirty seconds. ".repeat(12),
    ...fields,
  });
  return [`${id}.json`, record];
}

const idsUpTo = (count: number): string[] => Array.from({ length: count }, (_, task) => `esc-${task}-1`);
const filesOf = (ids: readonly string[]): FileMap => Object.fromEntries(ids.map((id) => recordFile(id)));

function filing(box: Sandbox): Promise<Figure> {
  box.repository();
  const file = "escalation-queue file --task-id 7 --agent-role coder --category task_failure --summary Stuck";
  return againstNode(box, "escalation-queue file", 2.2, () => timeCommand(box, file.split(" ")));
}

async function listing(box: Sandbox): Promise<Figure> {
  const files = filesOf(idsUpTo(PENDING));
  box.write(files, "long");
  const list = ["list", "--compact", "--queue-dir", "long"];
  const rows = (await box.run("escalation-queue", list)).json.length;
  if (rows !== PENDING) throw new Error(`listed ${rows} of ${PENDING} records`);
  const cat = ["cat", ...Object.keys(files).map((name) => `long/${name}`)];
  const [value, baselineValue] = await alternate(
    () => timeCommand(box, ["escalation-queue", ...list]),
    () => timeCommand(box, cat),
    11,
  );
  const work = "list --compact: 10,000 pending";
  return { work, value, baseline: "cat of the files", baselineValue, unit: "ms", limit: 2.5 };
}

function resolving(box: Sandbox): Promise<Figure> {
  const members = idsUpTo(MEMBERS);
  const cluster = Object.fromEntries([recordFile("esc-all-1", { level: 2, members })]);
  const resolve = "escalation-queue resolve esc-all-1 --resolution Done --queue-dir cluster";
  const sample = (): number => {
    rmSync(box.path("cluster"), { recursive: true, force: true });
    box.write({ ...filesOf(members), ...cluster }, "cluster");
    return timeCommand(box, resolve.split(" "));
  };
  return againstNode(box, "resolve: a cluster of 200", 25, sample, 11);
}

export const measure: Case = async (box) => [await filing(box), await listing(box), await resolving(box)];
