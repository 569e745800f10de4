#!/usr/bin/env node
import { pushAfterWrites } from "@watchbill/push/background";
import { collect, createProgram, integer, seconds, type Verb } from "@watchbill/shared/cli";
import { version } from "../package.json";

const program = createProgram(
  "watch-shift",
  "Watch a project's questions, and wake only for what takes judgement",
  version,
)
  .detailsIn(() => import("./help.ts"))
  .examples("watch-shift start", "watch-shift next", "watch-shift stop --reason 'low context'");

function shiftVerb(name: string, description: string): Verb {
  return program
    .command(name)
    .description(description)
    .option("--project-root <dir>", "the watched project (default: the current one)")
    .option("--queue-dir <dir>", "the watched queue (default: the project's)")
    .option("--slug <slug>", "who is watching (default: derived from CLAUDE_PID)");
}

shiftVerb("start", "become the watcher, and take over from the last one; exits 75 if there is one")
  .option("--pid <pid>", "the process whose life keeps the lease (default: CLAUDE_PID)", integer())
  .option("--lease <name>", "the role (default: the watcher_lease of `escalation-queue where`)")
  .option("--gauge <url>", "an invariants gauge to read every ten minutes")
  .option("--other-project <dir>", "a project that reconciliation records may name; repeatable", collect)
  .examples("watch-shift start", "watch-shift start --queue-dir data/reconciliation/escalations")
  .runs(() => import("./commands/start.ts"));

shiftVerb("next", "wait for something that takes judgement; exits 124 if nothing does")
  .option("--timeout <seconds>", "how long to wait; 0 only looks", seconds, 540)
  .option("--skip <id>", "an item that is in hand, for this call only; repeatable", collect)
  .examples("watch-shift next", "watch-shift next --timeout 3600 --skip esc-7-1")
  .runs(() => import("./commands/next.ts"));

shiftVerb("prepare", "put a question to the person, with options and a recommendation")
  .argument("<id>", "a record or a finding")
  .option("--question <text>", "one sentence (default: the question as it stands)")
  .option("--option <text>", "labelled A, B and so on; repeatable (default: its own options)", collect)
  .option("--ramification <label=text>", "what an option leads to; repeatable", collect)
  .option("--recommend <label>", "the option that you would choose")
  .option("--evidence <text>", "what you checked and found, or why you recommend nothing; - reads stdin")
  .option("--on-apply <text>", "what happens once it is answered")
  .option("--held-by <who>", "it needs no answer until you prepare it again, as this person holds it")
  .examples(
    "watch-shift prepare esc-7-1 --question 'Retry or drop?' --option Retry --option Drop --recommend A --evidence 'The mirror is back'",
  )
  .runs(() => import("./commands/prepare.ts"));

shiftVerb("done", "close a clear-cut record, or mark an answer as carried out or a finding as dealt with")
  .argument("<id>", "a record or a finding")
  .option("--resolution <text>", "closes a pending record: what was decided, and why; - reads stdin")
  .option("--action <action>", "resume, restart, park, abandon or close_only (default: resume)")
  .option("--resolution-class <class>", "default: benign for close_only, else actionable")
  .option("--granted-files <file>", "a file that the task may now change; repeatable", collect)
  .examples("watch-shift done esc-7-1 --resolution 'The migration ran'", "watch-shift done esc-ask-4")
  .runs(() => import("./commands/done.ts"));

shiftVerb("spawn", "start an interactive session for a record, which then shows as owned")
  .argument("<id>", "a record")
  .option("--command <command>", "a shell command that starts it (default: spawn_command, else tmux)")
  .examples(
    "watch-shift spawn esc-7-1",
    `watch-shift spawn esc-7-1 --command 'kitty codex "$WATCHBILL_PROMPT"'`,
  )
  .runs(() => import("./commands/spawn.ts"));

shiftVerb("stop", "end the watch, and leave a handover for the next watcher")
  .requiredOption("--reason <text>", "why the watch is ending")
  .option(
    "--note <section=text>",
    "add to pins, holds, in_flight, untriaged, decisions, rulings or traps; repeatable",
    collect,
  )
  .examples("watch-shift stop --reason 'low context' --note 'traps=The nightly job logs in local time'")
  .runs(() => import("./commands/stop.ts"));

pushAfterWrites();
program.start();
