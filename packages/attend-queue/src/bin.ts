#!/usr/bin/env node
import { collect, createProgram, integer } from "@watchbill/shared/cli";
import { Option } from "commander";
import { version } from "../package.json";
import { withTrackerExits } from "./errors.ts";
import {
  FULL_ID,
  HANDLE_FLAG,
  REPO_FLAG,
  TRUST_FLAG,
  withBody,
  withComment,
  withDecision,
  workClass,
} from "./options.ts";
import { ESCALATION_KINDS, TRIAGE_OUTCOMES } from "./vocabulary.ts";

const program = createProgram("attend-queue", "Decide the GitHub issues that wait for a person", version)
  .detailsIn(() => import("./help.ts"))
  .examples("attend-queue view", 'attend-queue answer 42 --class scoped --body "Yes, drop it."');

program
  .command("view")
  .description("list what waits for a person, oldest first")
  .option(...REPO_FLAG)
  .option(...TRUST_FLAG)
  .option("--limit <n>", "show only the first n rows", integer(1))
  .option("--pull-requests", "also list outsiders' pull requests")
  .examples("attend-queue view", "attend-queue view --repo acme/shop --limit 20 --json")
  .runs(() => withTrackerExits(import("./commands/view.ts")));

withDecision(program.command("answer"), "the answer")
  .description("answer an [escalated] row, and hand the item back to the workers")
  .option("--keep-gated", "record the answer, but leave the item with a person")
  .examples(
    'attend-queue answer 42 --body "Keep the old endpoint."',
    "attend-queue answer 42 --class scoped --body-file answer.md --dry-run",
  )
  .runs(() => withTrackerExits(import("./commands/answer.ts")));

withDecision(program.command("ratify"), "a remark")
  .description("approve a [ratify] row, and hand the item to the workers")
  .option("--keep-gated", "record the approval, but leave the item with a person")
  .examples("attend-queue ratify 42")
  .runs(() => withTrackerExits(import("./commands/ratify.ts")));

withDecision(program.command("decline"), "the reason")
  .description("turn down a [ratify] or [escalated] row; the item stays with a person")
  .option("--close", "also close the issue as not planned")
  .examples('attend-queue decline 42 --body "It changes the public API."')
  .runs(() => withTrackerExits(import("./commands/decline.ts")));

withDecision(program.command("triage"), "the brief, the reason, or the questions for the reporter")
  .description("route an [intake] row")
  .addOption(
    new Option("--outcome <outcome>", "where the item goes").choices(TRIAGE_OUTCOMES).makeOptionMandatory(),
  )
  .option("--label <name>", "also add this existing label (repeatable)", collect)
  .examples(
    "attend-queue triage 42 --outcome ready --class mechanical --label bug",
    'attend-queue triage 42 --outcome needs-info --body "Which version?"',
  )
  .runs(() => withTrackerExits(import("./commands/triage.ts")));

withComment(program.command("escalate"), "the question")
  .description("put a worker's question in the queue")
  .addOption(
    new Option("--kind <kind>", "what is being asked").choices(ESCALATION_KINDS).default("escalated"),
  )
  .option("--lane <name>", "the lane that asks", "work-loop")
  .option("--proposed-class <class>", "suggest a work class; give its basis in the text", workClass)
  .option("--lease-comment-id <n>", "give up this claim, so that the operator can take the row", integer(1))
  .examples('attend-queue escalate 42 --body "May I drop the v1 endpoint?"')
  .runs(() => withTrackerExits(import("./commands/escalate.ts")));

program
  .command("claim")
  .description("take an item's lease and assign it to yourself")
  .argument(...FULL_ID)
  .option("--ttl-hours <n>", "how long the lease lasts (default: the binding's)", integer(0))
  .option("--ttl-minutes <n>", "minutes added to the hours", integer(0, 59))
  .option("--session-id <id>", "recorded in the lease, for information")
  .examples("attend-queue claim github:acme/shop#42")
  .fixedOutput()
  .runs(() => withTrackerExits(import("./commands/claim.ts")));

program
  .command("renew-lease")
  .description("start a live lease's term again")
  .argument(...FULL_ID)
  .requiredOption(...HANDLE_FLAG)
  .examples("attend-queue renew-lease github:acme/shop#42 --lease-comment-id 1001")
  .fixedOutput()
  .runs(() => withTrackerExits(import("./commands/renew-lease.ts")));

program
  .command("release")
  .description("end your lease")
  .argument(...FULL_ID)
  .requiredOption(...HANDLE_FLAG)
  .option("--unassign", "first clear yourself from the assignees")
  .examples("attend-queue release github:acme/shop#42 --lease-comment-id 1001 --unassign")
  .fixedOutput()
  .runs(() => withTrackerExits(import("./commands/release.ts")));

program
  .command("reclaim")
  .description("free an item whose lease has expired with no sign of work")
  .argument("[id]", FULL_ID[1])
  .option("--all", "check every open, assigned issue")
  .option(...REPO_FLAG)
  .examples("attend-queue reclaim github:acme/shop#42", "attend-queue reclaim --all")
  .fixedOutput()
  .runs(() => withTrackerExits(import("./commands/reclaim.ts")));

withBody(program.command("telemetry"), "the status", "the whole comment, with the sentinel on line 1")
  .description("write a lane instance's one status comment")
  .option("--lane <name>", "the lane", "attend-queue")
  .option("--instance <name>", "which copy of the lane (default: from the host name)")
  .option(...REPO_FLAG)
  .option("--issue <n>", "the issue to write on (default: the lane's own, created if need be)")
  .examples('attend-queue telemetry --instance desk-1 --body "3 rows handled, 2 answers, guard: proceed"')
  .runs(() => import("./commands/telemetry.ts"));

program
  .command("setup")
  .description("write .work-item-tracker.json, keeping whatever it already sets")
  .option("--ttl-hours <n>", "how long leases last", integer(1, 168))
  .option("--human-label <name>", "the label for items that wait for a person")
  .option("--autonomous-label <name>", "the label for items that workers may take")
  .option("--create-labels", "also create whichever of the queue's labels the repository lacks")
  .option(...REPO_FLAG)
  .examples("attend-queue setup --create-labels")
  .runs(() => withTrackerExits(import("./commands/setup.ts")));

program.start();
