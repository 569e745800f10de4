#!/usr/bin/env node
import { createProgram, PROJECT_ROOT_FLAG, type Verb } from "@watchbill/shared/cli";
import { version } from "../package.json";
import { instantWithOffset } from "./options.ts";

const program = createProgram("b3-gate", "Decide whether a proposed fix may run unattended", version)
  .detailsIn(() => import("./help.ts"))
  .examples("b3-gate check --task-id 42 --worktree .worktrees/42", "b3-gate charge --task-id 42");

function verb(name: string, description: string): Verb {
  return program
    .command(name)
    .description(description)
    .option(...PROJECT_ROOT_FLAG)
    .option("--config <file>", "the orchestrator config (default: the project's, if it has one)")
    .option("--now <time>", "use this ISO 8601 time, with its offset, as the present", instantWithOffset);
}

function taskVerb(name: string, description: string): Verb {
  return verb(name, description)
    .requiredOption("--task-id <id>", "the blocked task")
    .option("--tag <tag>", "the tag that holds the task in tasks.db", "master")
    .fixedOutput();
}

const PROPOSAL = ["--proposal <file>", "read the proposal from a JSON file, or - for stdin"] as const;
const WORKTREE = ["--worktree <dir>", "the task's worktree, used only to find the project"] as const;
const MAIN_BRANCH = ["--main-branch <name>", "the main branch (default: the config's, else main)"] as const;

verb("anchor", "print the two commits and the time that a new proposal must carry")
  .requiredOption("--worktree <dir>", "the top of the task's worktree")
  .option(...MAIN_BRANCH)
  .examples("b3-gate anchor --worktree .worktrees/42")
  .runs(() => import("./commands/anchor.ts"));

taskVerb("check", "judge a task's latest proposal: fresh, drift or abort; writes nothing")
  .requiredOption("--worktree <dir>", "the top of the task's worktree")
  .option("--category <slug>", "the escalation's category; only task_failure and review_issues pass")
  .option(...PROPOSAL)
  .option(...MAIN_BRANCH)
  .examples(
    "b3-gate check --task-id 42 --worktree .worktrees/42 --category task_failure",
    "b3-gate check --task-id fix-login --worktree ../fix-login --proposal proposal.json",
  )
  .runs(() => import("./commands/check.ts"));

taskVerb("record-launch", "record that a proposal is being launched; launch only if `recorded` is true")
  .option(...WORKTREE)
  .option(...PROPOSAL)
  .option("--expect-head-sha <sha>", "refuse unless the proposal has the head_sha that check printed")
  .option("--expect-investigated-at <time>", "refuse unless it has the investigated_at that check printed")
  .examples(
    "b3-gate record-launch --task-id 42",
    "b3-gate record-launch --task-id 42 --expect-investigated-at 2026-03-01T09:00:00+00:00",
  )
  .runs(() => import("./commands/record-launch.ts"));

taskVerb("charge", "take one slot of the 24-hour merge cap; merge only if `charged` is true")
  .option(...WORKTREE)
  .examples("b3-gate charge --task-id 42")
  .runs(() => import("./commands/charge.ts"));

taskVerb("land", "verify a launched fix and put it on main, where there is no merge queue; pushes nothing")
  .requiredOption("--worktree <dir>", "the top of the task's worktree, with the fix committed")
  .requiredOption(
    "--verify <command>",
    "a shell command that must pass in a fresh checkout of the merged result",
  )
  .option(...PROPOSAL)
  .option(...MAIN_BRANCH)
  .examples(
    "b3-gate land --task-id 42 --worktree ../fix-42 --proposal proposal.json --verify 'npm ci && npm test'",
  )
  .runs(() => import("./commands/land.ts"));

program.start();
