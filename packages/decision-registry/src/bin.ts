#!/usr/bin/env node
import { pushAfterWrites } from "@watchbill/push/background";
import { collect, createProgram, PROJECT_ROOT_FLAG } from "@watchbill/shared/cli";
import { version } from "../package.json";

const program = createProgram(
  "decision-registry",
  "Keep the questions that a watcher has set aside for a person, in one ranked list",
  version,
)
  .detailsIn(() => import("./help.ts"))
  .examples("decision-registry park esc-7-1", "decision-registry list-decisions");

program
  .command("park")
  .description("set a question aside for a person, so that it stops waking the watcher")
  .argument("<id>", "a pending escalation")
  .option("--queue-dir <dir>", "the escalation's queue (default: the project's)")
  .option(...PROJECT_ROOT_FLAG)
  .option("--project <name>", "the name to file under (default: the queue's project)")
  .option("--text <question>", "the question for a person (default: the escalation's summary)")
  .option("--note <text>", "why it is parked, for the triage stamp")
  .option("--session-id <label>", "who parked it")
  .option("--exclude-file <file>", "the one exclude file to add to (default: the watcher's own)")
  .examples(
    "decision-registry park esc-7-1",
    "decision-registry park esc-7-1 --text 'Drop the old importer?' --note 'task 7 is blocked on it'",
  )
  .runs(() => import("./commands/park.ts"));

program
  .command("list-decisions")
  .description("list open decisions, the most pressing first")
  .option("--project <name>", "only this project's")
  .option("--escalations-dir <dir>", "only this queue's")
  .option("--all", "closed decisions too")
  .option("--root <dir>", "the fleet root to use")
  .examples(
    "decision-registry list-decisions",
    "decision-registry list-decisions --project shop --all --json",
  )
  .runs(() => import("./commands/list-decisions.ts"));

program
  .command("write-decision")
  .description("file a decision and print its stored id; no id means that it was not filed")
  .requiredOption("--id <id>", "a stable id within the project, such as the escalation's")
  .requiredOption("--project <name>", "the project, which goes in front of the id")
  .requiredOption("--text <question>", "the question in one line; - reads stdin")
  .requiredOption("--escalations-dir <dir>", "the queue that the escalation is in")
  .option("--task-id <id>", "the task that waits for the answer")
  .option("--escalation-id <id>", "the escalation whose close also closes this decision")
  .option("--session-id <label>", "who filed it")
  .option("--severity <severity>", "info, blocking, critical or urgent")
  .examples(
    "decision-registry write-decision --id esc-7-1 --escalation-id esc-7-1 --project shop --text 'Ship it?' --escalations-dir data/escalations",
  )
  .fixedOutput()
  .runs(() => import("./commands/write-decision.ts"));

program
  .command("reap-decisions")
  .description("close the decisions whose escalations were resolved or dismissed")
  .requiredOption("--project <name>", "only this project's decisions")
  .requiredOption("--escalations-dir <dir>", "the queue to look in")
  .option("--expect-matches", "warn if the project has no decision in any state")
  .examples("decision-registry reap-decisions --project shop --escalations-dir data/escalations")
  .fixedOutput()
  .runs(() => import("./commands/reap-decisions.ts"));

program
  .command("close-decision")
  .description("close a decision, with the evidence for closing it")
  .requiredOption("--id <id>", "the stored id, as write-decision printed it")
  .requiredOption("--state <state>", "answered or dropped")
  .requiredOption("--evidence <text>", "why it is closed; - reads stdin")
  .requiredOption("--project <name>", "must be the record's project")
  .requiredOption("--escalations-dir <dir>", "must be the record's queue")
  .option("--root <dir>", "the fleet root to use")
  .examples(
    "decision-registry close-decision --id shop-esc-7-1 --state answered --evidence 'Ship on Monday' --project shop --escalations-dir data/escalations",
  )
  .fixedOutput()
  .runs(() => import("./commands/close-decision.ts"));

program
  .command("reopen-decision")
  .description("open a closed decision again, and clear its evidence")
  .requiredOption("--id <id>", "the stored id, as write-decision printed it")
  .requiredOption("--project <name>", "must be the record's project")
  .requiredOption("--escalations-dir <dir>", "must be the record's queue")
  .option("--root <dir>", "the fleet root to use")
  .examples(
    "decision-registry reopen-decision --id shop-esc-7-1 --project shop --escalations-dir data/escalations",
  )
  .fixedOutput()
  .runs(() => import("./commands/reopen-decision.ts"));

program
  .command("migrate-decision-projects")
  .description("respell each decision's project: lower case, with _ for -, and aliases applied")
  .option("--dry-run", "print the changes and make none")
  .examples("decision-registry migrate-decision-projects --dry-run")
  .fixedOutput()
  .runs(() => import("./commands/migrate-decision-projects.ts"));

program
  .command("backfill-queue-stamps")
  .description("work out the queue of each open decision that names none")
  .option("--queue <dir>", "a queue to search; repeat it for every queue in the fleet", collect)
  .option("--orch-queue <project=dir>", "a project's main queue, to break ties; repeatable", collect)
  .option("--recon-queue <dir>", "the reconciliation queue, to break ties")
  .option("--fleet-root <dir>", "the fleet root to use")
  .option("--apply", "write the stamps (default: a dry run)")
  .option("--verify", "only list the unstamped decisions, and exit 2 if there are any")
  .examples(
    "decision-registry backfill-queue-stamps --queue data/escalations --apply",
    "decision-registry backfill-queue-stamps --verify",
  )
  .fixedOutput()
  .usageExitCode(4)
  .runs(() => import("./commands/backfill-queue-stamps.ts"));

pushAfterWrites();
program.start();
