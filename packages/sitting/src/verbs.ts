// The verbs that `watchbill` offers too.
import { duration, instant, integer, type Verb } from "@watchbill/shared/cli";
import { withActionFlag, withSourceFlags } from "./flags.ts";

export function addAnswer(program: Verb): void {
  withActionFlag(withSourceFlags(program.command("answer")))
    .description("answer questions by their numbers, and get each answer to whoever asked")
    .argument(
      "<answers...>",
      "N=LABEL[:note], N=:free text or N=dismiss[:reason]; N may be a range; /ACTION may follow the label",
    )
    .option("--change", "replace answers that no agent has collected yet")
    .examples(
      `${program.name()} answer 1=B '2=A:after the release' '3=:my own ruling' 4=dismiss`,
      `${program.name()} answer 2-6=A 7=A,C 8=A/restart`,
      `${program.name()} answer --change 3=B`,
    )
    .runs(() => import("./commands/answer.ts"));
}

export function addHistory(program: Verb): void {
  program
    .command("history")
    .description("search past questions and their answers, newest first")
    .argument("[words...]", "only those that mention all of these")
    .option("--project <name>", "only this project's")
    .option("--since <when>", "a date, a time, or how long ago, such as 2026-03-01 or 7d", since)
    .option("--limit <count>", "at most this many (default: 20 on a terminal, else all)", integer(1))
    .examples(`${program.name()} history`, `${program.name()} history migration --project shop --since 30d`)
    .fixedOutput()
    .runs(() => import("./commands/history.ts"));
}

function since(text: string): number {
  return /^\d{4}-/.test(text) ? instant(text) : Date.now() - duration(text);
}

export function addSit(program: Verb): void {
  withSourceFlags(program.command("sit"))
    .description("answer the open questions in this terminal, one at a time")
    .option("--done", "first go through the answers that no agent has collected, to mark them done")
    .examples(`${program.name()} sit`, `${program.name()} sit --project shop`)
    .runs(() => import("./commands/sit.ts"));
}

export function addDocket(program: Verb): void {
  withSourceFlags(program.command("docket"))
    .description("answer the open questions on a local page, whose address is printed")
    .option("--port <number>", "the port on 127.0.0.1; 0 picks a free one", integer(0, 65_535), 0)
    .option("--public-url <url>", "the address of your own private tunnel to that port")
    .examples(
      `${program.name()} docket`,
      `${program.name()} docket --port 7420 --public-url https://desk.example.net`,
    )
    .fixedOutput()
    .runs(() => import("@watchbill/docket/command"));
}
