#!/usr/bin/env node
import { createProgram, duration, instant, seconds, type Verb } from "@watchbill/shared/cli";
import { MINUTE } from "@watchbill/shared/time";
import { InvalidArgumentError, Option } from "commander";
import { version } from "../package.json";

const program = createProgram("rate-guard", "Work or pause under Claude subscription limits", version)
  .detailsIn(() => import("./help.ts"))
  .examples("rate-guard check", "rate-guard wait && ./next-task.sh");

function percentage(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= 100) return value;
  throw new InvalidArgumentError("Expected a percentage above 0 and at most 100, such as 90.");
}

function judgingVerb(name: string, description: string): Verb {
  return program
    .command(name)
    .description(description)
    .option("--threshold <percent>", "pause when a window has used this much", percentage, 90)
    .option("--since <time>", "when your work began; turns stopped up to then are history", instant)
    .addOption(
      new Option("--backoff <duration>", "how long a stopped turn pauses work while usage is unknown")
        .argParser(duration)
        .default(15 * MINUTE, "15m"),
    );
}

judgingVerb("check", "say whether to take new work; exits 75 for a pause, and otherwise 0")
  .examples("rate-guard check", "rate-guard check --threshold 95 --since 2026-03-02T09:00:00Z")
  .runs(() => import("./commands/check.ts"));

judgingVerb("wait", "block until work may resume")
  .option("--timeout <seconds>", "give up and exit 124 after this long (default: never)", seconds)
  .examples("rate-guard wait && ./next-task.sh", "rate-guard wait --timeout 540")
  .runs(() => import("./commands/wait.ts"));

judgingVerb("resume", "end the pause now, for every session on this login; it is the operator's decision")
  .examples("rate-guard resume", "rate-guard resume --threshold 95")
  .runs(() => import("./commands/resume.ts"));

program
  .command("tee")
  .description("save the usage that Claude Code gives its status line on stdin")
  .argument("[command...]", "your own status line, which gets the same input (default: print the usage)")
  .passThroughOptions()
  .fixedOutput()
  .examples("rate-guard tee", "rate-guard tee -- ~/.claude/statusline.sh")
  .runs(() => import("./commands/tee.ts"));

program
  .command("record-stop")
  .description("note that a rate limit stopped a turn; it is the StopFailure hook, with matcher rate_limit")
  .examples(`echo '{"session_id": "s-1"}' | rate-guard record-stop`)
  .runs(() => import("./commands/record-stop.ts"));

program.start();
