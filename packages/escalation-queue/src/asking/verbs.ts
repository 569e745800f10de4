import { collect, seconds, type Verb } from "@watchbill/shared/cli";
import { queueVerb } from "../flags.ts";

export function declareAskingVerbs(program: Verb): void {
  queueVerb(program, "ask <question>", "Put a question to a person; repeating the call joins the same ask")
    .option("--option <text>", "an answer to choose from; repeatable", collect)
    .option("--detail <text>", "what the person needs to know; - reads stdin")
    .option("--task-id <id>", "the task that it is about")
    .option("--severity <severity>", "info, blocking (the default), critical or urgent")
    .option("--key <name>", "identify the ask by this name, and keep its answer for later calls")
    .option("--wait", "block for the answer: exit 0 resolved, 1 dismissed, 124 timed out")
    .option("--timeout <seconds>", "how long --wait waits (default: no limit)", seconds)
    .examples(
      'escalation-queue ask "Drop the legacy table?" --option Drop --option Keep --wait',
      'git diff | escalation-queue ask "Is this safe to ship?" --detail -',
    )
    .runs(() => import("../commands/ask.ts"));

  queueVerb(
    program,
    "wait <id>",
    "Block until an escalation is closed: exit 0 resolved, 1 dismissed, 124 timed out",
  )
    .option("--timeout <seconds>", "how long to wait; 0 only looks (default: no limit)", seconds)
    .examples("escalation-queue wait esc-ask-1 --timeout 540")
    .runs(() => import("../commands/wait.ts"));

  queueVerb(program, "answers", "Print and collect the answers that this worktree has not had yet")
    .option("--peek", "leave them uncollected")
    .option("--text", "print plain text even in a pipe, and nothing if there are none")
    .examples("escalation-queue answers", "escalation-queue answers --peek")
    .runs(() => import("../commands/answers.ts"));

  program
    .command("start-hook")
    .description("Hand a starting session its uncollected answers; reads a SessionStart event on stdin")
    .examples("escalation-queue start-hook < event.json")
    .fixedOutput()
    .runs(() => import("../commands/start-hook.ts"));

  program
    .command("notify [url]")
    .description("Test and save the ntfy topic that questions are pushed to, or test the saved one")
    .option("--off", "stop pushing questions")
    .examples("escalation-queue notify https://ntfy.example/a-long-random-topic")
    .runs(() => import("../commands/notify.ts"));
}
