import { Sandbox } from "@watchbill/testkit/sandbox";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { GROWTH, growth } from "../growth.ts";
import type { Case, Figure } from "../measure.ts";

const TASKS = 1000;
const QUEUE = "data/escalations";
const RECONCILIATION_QUEUE = "data/reconciliation/escalations";
const FILED = "2026-01-01T09:00:00+00:00";

const SCANS: Readonly<Record<string, string>> = {
  list: "escalation-queue list --status all",
  prune: "escalation-queue prune",
  "watcher-rearm": "watcher-rearm --timeout 0",
  "lease-list": "lease-cli lease-list",
  "list-decisions": "decision-registry list-decisions",
  "reap-decisions": `decision-registry reap-decisions --project shop --escalations-dir ${QUEUE}`,
  forgotten: `queue-audit forgotten --no-push --queue-dir ${QUEUE}`,
  "member-chain": `queue-audit member-chain ${QUEUE}`,
  orphans: "queue-audit orphans",
  "shadow-rulings": `queue-audit shadow-rulings --queue-dir ${QUEUE}`,
  "return-brief": "prepare-sitting return-brief",
  handover: "prepare-sitting handover",
  digest: "prepare-sitting digest",
};

/** Each task has a pending cluster with an archived member, a reconciliation record, a decision and a lease. */
function fill(box: Sandbox, count: number): void {
  const ids = Array.from({ length: count }, (_, index) => index + 1);
  new TaskStore(
    box.project,
    ids.map((id) => ({ id, status: "blocked" })),
  ).connection.close();
  for (const task of ids) {
    const [member, id] = [`esc-${task}-1`, `esc-${task}-2`];
    const record = {
      task_id: `${task}`,
      agent_role: "coder",
      severity: "blocking",
      category: "design_concern",
      summary: `Should task ${task} keep the old importer?`,
      detail: "The new one drops the last row. ".repeat(25),
      timestamp: FILED,
    };
    const stale = { category: "reconciliation_stale_gate_backlog", level: 1, project_id: "shop" };
    box.write({
      [`${QUEUE}/${id}.json`]: { ...record, id, level: 2, members: [member] },
      [`${QUEUE}/archive/2026-01-01/${member}.json`]: { ...record, id: member, status: "resolved" },
      [`${RECONCILIATION_QUEUE}/${id}.json`]: { ...record, id, ...stale },
    });
    const link = { escalation_id: id, escalations_dir: box.path(QUEUE) };
    box.write(
      {
        [`decisions/shop-${id}.json`]: {
          id: `shop-${id}`,
          project: "shop",
          text: "?",
          filed_at: FILED,
          ...link,
        },
        [`leases/role-${task}.lease`]: { session_slug: `role-${task}`, pid: process.pid, start_ts: FILED },
      },
      box.fleet,
    );
  }
}

export const measure: Case = async (small) => {
  const large = new Sandbox();
  try {
    fill(small, TASKS);
    fill(large, TASKS * GROWTH);
    const figures: Figure[] = [];
    for (const [name, line] of Object.entries(SCANS)) {
      const command = line.split(" ");
      figures.push(...(await growth(name, [small, command], [large, command])));
    }
    return figures;
  } finally {
    large.dispose();
  }
};
