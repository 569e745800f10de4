import type { Sandbox } from "@watchbill/testkit";
import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { endsWithoutWarning, prints, type Scenario } from "../scenario.ts";
import { escalation, RECONCILIATION, THEN } from "./records.ts";

const CONFIG = "dark-factory-orchestrator.yaml";
const GUARD_FOLDER = "../home/.claude/rate-limit-guard";
const IN_AN_HOUR = Math.floor(Date.now() / 1000) + 3600;
const PROPOSAL = { head_sha: "a".repeat(40), main_sha: "b".repeat(40), investigated_at: THEN };

function usage(percent: number): object {
  return { rate_limits: { five_hour: { used_percentage: percent, resets_at: IN_AN_HOUR } } };
}

function finishedTask(box: Sandbox): void {
  new TaskStore(box.project, [{ id: 7, status: "done" }]).connection.exec("PRAGMA journal_mode = DELETE");
}

/** Neither command can run twice in a row, as is so for many real ones. */
function redMain(box: Sandbox): void {
  box.env.GIT_TEMPLATE_DIR = "";
  box.repository({ "cart.ts": "good\n" });
  box.env.GOOD = box.git(["rev-parse", "HEAD"]);
  box.env.BAD = box.commit({ "cart.ts": "bad\n", "added.ts": "" });
  const git = {
    main_gate_bypass_command: "mkdir .git/bypass",
    main_gate_bypass_clear_command: "rmdir .git/bypass",
  };
  box.write({ [CONFIG]: { git } });
}

/** So that every run makes the same commit. */
function fixCommitTimes(box: Sandbox): void {
  Object.assign(box.env, { GIT_AUTHOR_DATE: THEN, GIT_COMMITTER_DATE: THEN });
}

/** Main has moved on since the anchor, so the fix needs a merge. */
async function launchedFix(box: Sandbox): Promise<void> {
  fixCommitTimes(box);
  box.env.GIT_TEMPLATE_DIR = "";
  box.repository({ "cart.ts": "bad\n" });
  const sha = box.git(["rev-parse", "HEAD"]);
  box.git(["worktree", "add", "--quiet", "../home/fix"]);
  box.commit({ "cart.ts": "good\n" }, "../home/fix");
  box.commit({ "added.ts": "" });
  const fix = { head_sha: sha, main_sha: sha, risk_label: "low", files_referenced: ["cart.ts"] };
  box.write({ "proposal.json": { ...PROPOSAL, ...fix } });
  await box.run("b3-gate", ["record-launch", "--task-id", "7", "--proposal", "proposal.json"]);
}

function highUsage(box: Sandbox): void {
  box.write({ "rate-limits.json": { captured_at: new Date().toISOString(), ...usage(95) } }, GUARD_FOLDER);
}

export const TOOLS: Scenario[] = [
  {
    title: "record a launch",
    command: "b3-gate record-launch --project-root . --task-id 7 --proposal -",
    input: JSON.stringify(PROPOSAL),
    claimsSuccess: prints(/"recorded":true/),
    alreadyDone: /"already_attempted":true/,
  },
  {
    title: "charge",
    command: "b3-gate charge --project-root . --task-id 7",
    claimsSuccess: prints(/"charged":true/),
    countsTwice: true,
  },
  {
    title: "record a launch, and keep a spare in the git folder",
    command: "b3-gate record-launch --task-id 7 --proposal -",
    input: JSON.stringify(PROPOSAL),
    arrange: (box) => box.git(["init", "--quiet", "--template="]),
    claimsSuccess: (run) => endsWithoutWarning()(run) && run.stdout.includes("true"),
    // Every later call adds the rule again.
    expendable: /info\/exclude$/,
  },
  {
    title: "move main back under a bypass",
    command: "recover-main --target-sha $GOOD --expected-main $BAD",
    arrange: redMain,
    alreadyDone: /cas_failed/,
  },
  {
    title: "revert main under a bypass",
    command: "recover-main --target-sha $GOOD --expected-main $BAD --revert",
    arrange: (box) => {
      fixCommitTimes(box);
      redMain(box);
    },
    alreadyDone: /cas_failed/,
  },
  {
    title: "land a fix",
    command: "b3-gate land --task-id 7 --worktree ../home/fix --proposal proposal.json --verify true",
    arrange: launchedFix,
    claimsSuccess: (run) => /"sha":"\w+"}/.test(run.stdout) && !run.stderr.includes("no spare"),
  },
  {
    title: "close an orphan",
    command: "queue-audit orphans --apply",
    files: {
      ...ORCHESTRATED,
      ...escalation(
        "esc-7-1",
        { level: 1, category: "reconciliation_stale_gate_backlog", project_id: "shop" },
        RECONCILIATION,
      ),
    },
    arrange: finishedTask,
  },
  { title: "take a reading of the tasks", command: "queue-audit tasks-db", arrange: finishedTask },
  {
    title: "save the usage",
    command: "rate-guard tee",
    input: JSON.stringify(usage(50)),
    claimsSuccess: endsWithoutWarning(),
    perishable: true,
    housekeeping: { argv: ["rate-guard", "tee"], input: JSON.stringify(usage(51)) },
  },
  { title: "record a stop", command: "rate-guard record-stop", countsTwice: true },
  {
    title: "record a stop in a full log",
    command: "rate-guard record-stop",
    files: { [`${GUARD_FOLDER}/stop-events.jsonl`]: `{"detected_at":"${THEN}"}\n`.repeat(200) },
    countsTwice: true,
  },
  {
    title: "latch a pause",
    command: "rate-guard check",
    arrange: highUsage,
    claimsSuccess: endsWithoutWarning(75),
  },
  {
    title: "latch a pause while waiting",
    command: "rate-guard wait --timeout 0",
    arrange: highUsage,
    claimsSuccess: endsWithoutWarning(124),
  },
  {
    title: "end a pause by hand",
    command: "rate-guard resume",
    arrange: async (box) => {
      highUsage(box);
      await box.run("rate-guard", ["check"]);
    },
  },
  {
    title: "change the binding",
    command: "attend-queue setup --ttl-hours 8",
    files: {
      ".work-item-tracker.json": {
        schema_version: "1.0",
        provider: "github",
        config: { lease_ttl_hours: 2 },
      },
    },
  },
  {
    title: "push a reminder",
    command: "queue-audit forgotten --queue-dir data/escalations --ntfy-url $TOPIC",
    files: escalation("esc-7-1"),
    pushes: true,
  },
];
