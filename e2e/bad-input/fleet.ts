// A machine with something in every store, and the commands that read them.

export const QUEUE = "data/escalations";
const RECON = "data/reconciliation/escalations";
const FILED = "2026-03-01T09:00:00+00:00";

const TEXT_FIELDS = [
  ...["task_id", "agent_role", "severity", "category", "summary", "detail", "suggested_action"],
  ...["root_cause", "triaged_by", "triage_note"],
];

/** A record with `text` in every field that an agent writes. */
export function escalation(id, text, changes = {}) {
  return {
    id,
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, text])),
    timestamp: FILED,
    level: 2,
    options: [text, "No"],
    evidence: [{ observation: text }],
    amendments: [{ timestamp: text, summary: text, detail: text, agent_role: text }],
    ...changes,
  };
}

export function populate(box, text) {
  const queue = box.path(QUEUE);
  const closed = { status: "resolved", resolution: text, resolved_by: text, resolved_at: FILED };
  const decision = (id, changes) => ({
    [`../fleet/decisions/${id}.json`]: {
      ...{ id, project: "shop", text, filed_at: FILED, session_id: text, task_id: text, severity: text },
      ...{ options: [text], escalations_dir: queue, ...changes },
    },
  });
  const preparation = {
    item: ["esc", queue, "esc-1-5"],
    question: `"${text.replaceAll('"', "")}"?`,
    options: [{ label: "A", text, ramification: text }],
    recommendation: { option: "A", evidence_chain: text },
    on_apply: text,
    prepared_at: FILED,
    prepared_by: text,
  };
  box.write({
    [`${QUEUE}/esc-1-1.json`]: escalation("esc-1-1", text),
    [`${QUEUE}/esc-1-2.json`]: escalation("esc-1-2", text, {
      pin_declared_by: [text],
      pin_declared_reason: text,
    }),
    [`${QUEUE}/esc-1-3.json`]: escalation("esc-1-3", text, { members: ["esc-1-4", text] }),
    [`${QUEUE}/archive/2026-03-01/esc-1-4.json`]: escalation("esc-1-4", text, closed),
    [`${QUEUE}/esc-1-5.json`]: escalation("esc-1-5", text),
    [`${QUEUE}/esc-1-6.json`]: escalation(`esc-9${text}-6`, text),
    [`${QUEUE}/l2-handover.md`]: `## Traps\n\nesc-1-1 ${text}\n`,
    [`${RECON}/esc-2-1.json`]: escalation("esc-2-1", text, {
      level: 1,
      category: "reconciliation_stale_gate_backlog",
      project_id: text,
    }),
    ...decision("shop-alone", {}),
    ...decision("shop-odd", { id: `z${text}`, project: text, escalation_id: text, escalations_dir: text }),
    ...decision("shop-late", { escalation_id: "esc-1-4" }),
    ...decision("shop-shut", {
      state: "answered",
      closing_evidence: text,
      closed_at: new Date().toISOString(),
    }),
    "../fleet/leases/watcher.lease": { session_slug: text, pid: 0, start_ts: FILED, record_slug: text },
    "../preparation.json": preparation,
  });
  return box;
}

/** Commands that show what agents wrote. The last few change it. */
export const VIEWS = [
  "escalation-queue list --status all",
  "escalation-queue list --ids",
  "escalation-queue show esc-1-2",
  "escalation-queue wait esc-1-4",
  "watcher-rearm --level 2 --timeout 1",
  "decision-registry list-decisions --all",
  "lease-cli lease-list",
  "lease-cli lease-show --name watcher",
  "lease-cli lease-claim --name watcher --slug rival --pid 1",
  "queue-audit forgotten",
  "queue-audit member-chain",
  "queue-audit orphans",
  "prepare-sitting brief",
  "prepare-sitting return-brief",
  "prepare-sitting digest",
  "prepare-sitting handover --reconcile",
  "prepare-sitting handover --reason done",
  "prepare-sitting resolve-answers --answer 1=A --answer 2=A",
  "prepare-sitting apply",
  "escalation-queue resolve esc-1-4 --resolution again",
  "escalation-queue resolve esc-1-2 --resolution pinned",
  "decision-registry park esc-1-5",
];

// Processor time, unlike the clock, does not depend on what else the machine is doing.
const CAPS = `ulimit -t 20; ulimit -d ${1024 * 1024}; export NODE_OPTIONS=--max-old-space-size=256`;

/** Runs a shell command within 20 s of processor time, 1 GiB of memory and a heap of 256 MiB. */
export function capped(box, command, input = "") {
  return box.run("sh", ["-c", `${CAPS}; exec ${command}`], { input });
}

/** The same on a terminal, without colour, so that any escape sequence is a record's. */
export function onTerminal(box, command) {
  const script = `stty cols 100 -onlcr; ${CAPS}; exec ${command}`;
  return box.start("script", ["-qec", script, "/dev/null"], { env: { NO_COLOR: "1", SHELL: "/bin/sh" } })
    .finished;
}
