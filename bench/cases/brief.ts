import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "@watchbill/testkit/sandbox";
import { GROWTH, growth } from "../growth.ts";
import { againstNode, type Case, type Figure, timeCommand } from "../measure.ts";
import { output } from "../questions.ts";

const ITEMS = 1000;

/** A project with `count` questions. Each tenth is a cluster with a member in the archive. */
function project(box: Sandbox, name: string, count: number): string[] {
  for (let task = 1; task <= count; task++) {
    const record = {
      id: `esc-${task}-2`,
      task_id: `${task}`,
      agent_role: "coder",
      severity: task % 7 === 0 ? "critical" : "blocking",
      category: "design_concern",
      summary: `Should task ${task} keep the old importer?`,
      detail: "The new one drops the last row of a file with no final newline. ".repeat(25),
      timestamp: new Date(Date.UTC(2026, 0, 1) + task * 60_000).toISOString(),
      level: 2,
      options: ["Keep it for one release", "Fix the new one first", "Drop it now"],
      members: task % 10 === 0 ? [`esc-${task}-1`] : [],
    };
    const member = { ...record, id: `esc-${task}-1`, level: 1, members: [], status: "resolved" };
    const archived = task % 10 === 0 ? { [`archive/2026-01-01/${member.id}.json`]: member } : {};
    box.write({ [`${record.id}.json`]: record, ...archived }, join(name, "data", "escalations"));
  }
  const command = ["prepare-sitting", "brief", "--project-root", name, "--ledger", `${name}/ledger.json`];
  const listed = output(box, command).match(/^### /gm)?.length;
  if (listed !== count) throw new Error(`the brief lists ${listed} of ${count} items`);
  return command;
}

/** A fleet's way: each question is also parked as a decision, and was prepared overnight. */
function parkAndPrepare(box: Sandbox, name: string): string[] {
  const queue = box.path(name, "data", "escalations");
  const time = "2026-01-02T05:30:00+00:00";
  const preparations = Array.from({ length: ITEMS }, (_, index) => {
    const [task_id, escalation_id] = [`${index + 1}`, `esc-${index + 1}-2`];
    const id = `${name}-${escalation_id}`;
    const decision = {
      id,
      project: name,
      text: "Keep the CSV loader?",
      filed_at: time,
      session_id: null,
      task_id,
      escalation_id,
      options: null,
      manual_boost: 0,
      state: "open",
      severity: "blocking",
      escalations_dir: queue,
      closing_evidence: "",
      closed_at: "",
      record_slug: "",
      audit_outcomes: [],
    };
    box.write({ [`${id}.json`]: decision }, join(name, "decisions"));
    return {
      item: ["esc", queue, escalation_id],
      question: decision.text,
      options: ["A", "B", "C"].map((label) => ({ label, text: "Keep it", ramification: "Both stay in use" })),
      recommendation: { option: "A", evidence_chain: "Three callers still use it" },
      on_apply: "The task resumes",
      prepared_at: time,
      prepared_by: "nightly",
    };
  });
  box.write({ "prepared.json": preparations });
  const store = ["--preparation", join(name, "preparation.json")];
  output(box, ["prepare-sitting", "record", "--from", "prepared.json", ...store]);
  return [...store, "--decisions-root", name];
}

export const measure: Case = async (box: Sandbox): Promise<Figure[]> => {
  const small = project(box, "small", ITEMS);
  const large = project(box, "large", ITEMS * GROWTH);
  const fleet = [...small, ...parkAndPrepare(box, "small")];
  const first = (): number => {
    rmSync(box.path("small", "ledger.json"));
    return timeCommand(box, small);
  };
  return [
    await againstNode(box, "first brief of 1,000 items", 8, first, 11),
    await againstNode(box, "repeated brief of 1,000 items", 8, () => timeCommand(box, small), 11),
    await againstNode(box, "brief of 1,000 parked and prepared items", 20, () => timeCommand(box, fleet), 11),
    ...(await growth("brief", [box, small], [box, large])),
  ];
};
