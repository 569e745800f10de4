// The verbs that `watchbill` offers too.
import { collect, seconds, type Verb } from "@watchbill/shared/cli";
import { queueVerb } from "./flags.ts";

/** A verb of an agent's own, which needs to know the program's name for its replies. */
function askingVerb(program: Verb, usage: string, description: string): Verb {
  return queueVerb(program, usage, description).setOptionValue("binary", program.name());
}

export function addAsk(program: Verb): void {
  askingVerb(program, "ask <question>", "put a question to a person; repeating the call does not ask twice")
    .option("--option <text>", "an answer to choose from; repeatable", collect)
    .option("--recommend <label>", "the option that you would choose: A is the first")
    .option("--multi", "let the person choose several options")
    .option("--detail <text>", "what the person needs to know; - reads stdin")
    .option("--task-id <id>", "the task that it is about")
    .option("--severity <severity>", "info, blocking (the default), critical or urgent")
    .option("--key <name>", "identify the ask by this name, and keep its answer for later calls")
    .option("--wait", "wait for the answer, and print it")
    .option("--timeout <seconds>", "how long --wait waits (default: no limit)", seconds)
    .examples(
      `${program.name()} ask "Drop the legacy table?" --option Drop --option Keep --recommend B --wait`,
      `git diff | ${program.name()} ask "Is this safe to ship?" --detail -`,
    )
    .runs(() => import("./commands/ask.ts"));
}

export function addWait(program: Verb): void {
  askingVerb(program, "wait <id>", "wait for the answer to a question")
    .option("--timeout <seconds>", "how long to wait; 0 only looks (default: no limit)", seconds)
    .examples(`${program.name()} wait esc-ask-1 --timeout 540`)
    .runs(() => import("./commands/wait.ts"));
}

export function addWithdraw(program: Verb): void {
  queueVerb(program, "withdraw <id>", "take back a question of your own")
    .examples(`${program.name()} withdraw esc-ask-1`)
    .runs(() => import("./commands/withdraw.ts"));
}
