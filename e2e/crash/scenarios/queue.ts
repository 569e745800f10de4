import { mcpCall, prints, type Scenario } from "../scenario.ts";
import { CLUSTER, closed, escalation, PRUNE, QUEUE, THEN } from "./records.ts";

const FILE = "escalation-queue file --task-id 7 --agent-role coder --category infra_issue --summary Down";
const PROMOTE = "escalation-queue promote --task-id 7 --agent-role watcher --root-cause pool --summary Grow?";
const ONE = escalation("esc-7-1");
const FILING = {
  files: { ...ONE, [`${QUEUE}/esc-7.seq`]: "1" },
  counter: `${QUEUE}/esc-7.seq`,
  housekeeping: PRUNE,
};

export const QUEUE_VERBS: Scenario[] = [
  { title: "create a newcomer's queue", command: "escalation-queue where --create" },
  { title: "file", command: FILE, ...FILING, countsTwice: true },
  {
    title: "file a note, straight into the archive",
    command: `${FILE} --severity info --note-to-file`,
    ...FILING,
    countsTwice: true,
  },
  {
    title: "file a repeat, which folds into the first",
    command: `${FILE} --dedupe-fingerprint outage`,
    ...FILING,
    files: {
      ...FILING.files,
      ...escalation("esc-7-1", { level: 0, category: "infra_issue", dedupe_fingerprint: "outage" }),
    },
    countsTwice: true,
  },
  {
    title: "submit",
    command: "escalation-queue submit --task 7 --severity critical --category infra_issue --summary Down",
    ...FILING,
    countsTwice: true,
  },
  { title: "promote to a new cluster", command: `${PROMOTE} --member-ids esc-7-1`, ...FILING },
  {
    title: "promote into a pending cluster",
    command: `${PROMOTE} --member-ids esc-7-2`,
    files: { ...CLUSTER, ...escalation("esc-7-2") },
  },
  { title: "stamp", command: "escalation-queue stamp esc-7-1 --triage-note Seen", files: ONE },
  { title: "amend", command: "escalation-queue amend esc-7-1 --summary Reworded", files: ONE },
  {
    title: "pin",
    command: "escalation-queue pin esc-7-1 --declared-by task-9",
    files: ONE,
    alreadyDone: /already_declared/,
  },
  { title: "park", command: "escalation-queue resolve esc-7-1 --action park --resolution Later", files: ONE },
  {
    title: "resolve a nested cluster",
    command: "escalation-queue resolve esc-9-1 --resolution Go",
    files: CLUSTER,
  },
  {
    title: "keep a ruling that comes after a sweep",
    command: "escalation-queue resolve esc-7-1 --resolution Go --resolved-by operator",
    files: escalation(
      "esc-7-1",
      { status: "dismissed", resolved_by: "auto-dismissed", resolved_at: THEN },
      `${QUEUE}/archive/2026-03-02`,
    ),
    claimsSuccess: prints(/"already_closed".*"late_resolutions":\[\{/),
  },
  {
    title: "prune: archive, delete, and keep a cluster's member",
    command: PRUNE.argv,
    files: {
      ...escalation("esc-9-1", { members: ["esc-8-1"] }),
      ...escalation("esc-7-2", { status: "resolved", resolved_at: new Date().toISOString() }),
      ...closed("esc-7-1", `${QUEUE}/archive/2026-03-01`),
      ...closed("esc-8-1", `${QUEUE}/archive/2026-03-02`),
      ...closed("esc-8-2", `${QUEUE}/archive/2026-03-02`),
      [`${QUEUE}/esc-7-1.json.lock`]: "",
    },
  },
  {
    title: "stamp over MCP",
    command: "escalation-queue mcp",
    input: mcpCall("stamp_triage", { escalation_id: "esc-7-1", triage_note: "Seen" }),
    files: ONE,
    claimsSuccess: prints(/triage_note/),
  },
];
