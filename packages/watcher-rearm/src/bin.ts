#!/usr/bin/env node
import { pushAfterWrites } from "@watchbill/push/background";
import { collect, createProgram, integer, PROJECT_ROOT_FLAG, seconds } from "@watchbill/shared/cli";
import { version } from "../package.json";

pushAfterWrites();
createProgram("watcher-rearm", "Block until a pending escalation needs attention, then print it", version)
  .detailsIn(() => import("./help.ts"))
  .option("--queue-dir <dir>", "the queue to watch (default: this project's)")
  .option(...PROJECT_ROOT_FLAG)
  .option("--level <n>", "wake only for this level (default: all)", integer(0))
  .option("--task-id <id>", "wake only for this task")
  .option("--timeout <seconds>", "how long to wait; 0 only scans", seconds, 540)
  .option("--exclude-file <file>", "ids not to wake for, one a line (default: a file in the queue)")
  .option("--exclude-id <id>", "an id not to wake for; repeatable", collect)
  .option("--baseline", "do not wake for any record that is there at launch")
  .option("--lease <name>", "renew this lease of the caller's while waiting; exit 75 if it is lost")
  .option("--ntfy-url <url>", "also push the escalation to this ntfy topic, with $NTFY_TOKEN if set")
  .option("--quiet", "print only warnings and errors on stderr")
  .option("--check", "print what would be watched, and create nothing")
  .examples(
    "watcher-rearm",
    "watcher-rearm --level 2 --timeout 3600 --lease watcher-shop",
    "watcher-rearm --queue-dir data/escalations --check",
  )
  .fixedOutput()
  .runs(() => import("./commands/watch.ts"))
  .start();
