#!/usr/bin/env node
import { pushAfterWrites } from "@watchbill/push/background";
import { collect, createProgram, duration, instant, PROJECT_ROOT_FLAG, seconds } from "@watchbill/shared/cli";
import { version } from "../package.json";
import { REAPER } from "./reaper-name.ts";

const program = createProgram("queue-audit", "Find what an escalation queue is hiding", version)
  .detailsIn(() => import("./help.ts"))
  .examples("queue-audit forgotten --no-push", "queue-audit member-chain");

program
  .command("forgotten")
  .description("list the questions that no one is looking at, and push one reminder for them")
  .option("--older-than <duration>", "how long a question may wait (default: 4h)", duration)
  .option("--repeat-after <duration>", "how soon one may be pushed again (default: --older-than)", duration)
  .option("--queue-dir <dir>", "look only here; repeatable (default: every known queue)", collect)
  .option("--ntfy-url <url>", "the ntfy topic to push to (default: the one in the settings)")
  .option("--no-push", "only list them")
  .examples("queue-audit forgotten --no-push", "queue-audit forgotten --older-than 90m")
  .runs(() => import("./commands/forgotten.ts"));

program
  .command("member-chain")
  .description("list pending level-2 questions whose members have already been ruled; closes nothing")
  .argument("[queue-dirs...]", "the queues to read (default: every known queue)")
  .examples("queue-audit member-chain", "queue-audit member-chain data/escalations --json")
  .fixedOutput()
  .runs(() => import("./commands/member-chain.ts"));

program
  .command("orphans")
  .description("find reconciliation records whose task is finished or gone")
  .option("--queue-dir <dir>", "the queue (default: data/reconciliation/escalations in this project)")
  .option("--project-root <dir>", "another project that records may name; repeatable", collect)
  .option("--apply", "close them")
  .option("--resolved-by <name>", "who the closes are credited to", REAPER)
  .examples(
    "queue-audit orphans",
    "queue-audit orphans --project-root ../shop --project-root ../blog --apply",
  )
  .fixedOutput()
  .runs(() => import("./commands/orphans.ts"));

program
  .command("shadow-rulings")
  .description("count how often a watcher's shadow rulings matched a person's, class by class")
  .option("--queue-dir <dir>", "the queue (default: the project's)")
  .option(...PROJECT_ROOT_FLAG)
  .option("--since <time>", "the window's start (default: 7 days before its end)", instant)
  .option("--until <time>", "the window's end (default: now)", instant)
  .examples("queue-audit shadow-rulings", "queue-audit shadow-rulings --since 2026-03-01 --json")
  .fixedOutput()
  .runs(() => import("./commands/shadow-rulings.ts"));

program
  .command("invariants")
  .description("sum up what the dashboard's invariants gauge reports")
  .argument("[root]", "report on this project root only")
  .option("--url <url>", "the gauge", "http://127.0.0.1:8080/api/v2/dashboard/invariants")
  .option("--timeout <seconds>", "how long to wait for it", seconds, 30)
  .option("--previous <file>", "an earlier --json output; leave out the findings that it had")
  .examples("queue-audit invariants", "queue-audit invariants . --previous last-reading.json")
  .fixedOutput()
  .runs(() => import("./commands/invariants.ts"));

program
  .command("tasks-db")
  .description("check tasks.db for corruption, and for tasks lost since the last reading")
  .option(...PROJECT_ROOT_FLAG)
  .option("--accept", "the missing tasks were removed on purpose: take this reading as the new one")
  .examples("queue-audit tasks-db", "queue-audit tasks-db --accept")
  .runs(() => import("./commands/tasks-db.ts"));

pushAfterWrites();
program.start();
