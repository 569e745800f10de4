import type { Verb } from "@watchbill/shared/cli";

export function addNotify(program: Verb): void {
  const topic = "https://ntfy.example/a-long-and-random-topic";
  program
    .command("notify [url]")
    .description("push questions to your phone through an ntfy topic, or test the saved one")
    .option("--replies", "add buttons that answer; whoever can read the topic can then answer")
    .option("--no-replies", "take the buttons away again")
    .option(
      "--approvals",
      "with --replies: also show tool permissions and plans whole, and allow them by a tap",
    )
    .option("--off", "stop pushing to ntfy")
    .examples(`${program.name()} notify ${topic}`, `${program.name()} notify ${topic} --replies`)
    .runs(() => import("./notify.ts"));
}
