// The stored files that scenarios start from. Each helper returns part of a file map.
import { escalationBuilder, type FileMap, type Sandbox } from "@watchbill/testkit";
import type { Command } from "../scenario.ts";

export const QUEUE = "data/escalations";
export const RECONCILIATION = "data/reconciliation/escalations";
export const THEN = "2026-03-02T07:00:00+00:00";
export const LATER = "2026-03-02T08:00:00+00:00";
/** Above the largest pid that any system gives out. */
export const DEAD: number = 2 ** 22 + 1;
export const PRUNE: Command = { argv: ["escalation-queue", "prune", "--apply"] };

const record = escalationBuilder((id) => ({
  category: "design_concern",
  summary: `About ${id}`,
  timestamp: THEN,
  level: 2,
  options: ["Keep it", "Drop it"],
}));

export function escalation(id: string, fields: object = {}, folder: string = QUEUE): FileMap {
  return { [`${folder}/${id}.json`]: record(id, { ...fields }) };
}

export function closed(id: string, folder: string = QUEUE): FileMap {
  return escalation(id, { status: "resolved", resolution: "Keep it", resolved_at: LATER }, folder);
}

/** A cluster of two members, one of which is a cluster itself. */
export const CLUSTER: FileMap = {
  ...escalation("esc-7-1", { level: 0 }),
  ...escalation("esc-8-1", { level: 1, members: ["esc-7-1"] }),
  ...escalation("esc-9-1", { root_cause: "pool", members: ["esc-8-1"] }),
};

/** Stores the decision about an escalation of the project's queue. */
export function storeDecision(box: Sandbox, escalationId: string, fields: object = {}): void {
  const decision = {
    id: `shop-${escalationId}`,
    project: "shop",
    text: `Decide ${escalationId}`,
    state: "open",
    filed_at: THEN,
    escalation_id: escalationId,
    escalations_dir: box.path(QUEUE),
    ...fields,
  };
  box.write({ [`decisions/${decision.id}.json`]: decision }, box.fleet);
}

/** Runs commands, split at spaces, that must succeed. */
export function after(...commands: string[]): (box: Sandbox) => Promise<void> {
  return async (box) => {
    for (const command of commands) {
      const [program = "", ...args] = command.split(" ");
      const { exitCode, stderr } = await box.run(program, args);
      if (exitCode !== 0) throw new Error(`${command} exited ${exitCode}: ${stderr}`);
    }
  };
}
