import type { Outcome } from "@watchbill/shared/cli";
import { run as brief } from "@watchbill/sitting/commands/brief";
import { isSetUp } from "../setup/record.ts";

export function run(options: Parameters<typeof brief>[0]): Promise<Outcome> {
  return brief({ ...options, program: "watchbill", whenEmpty });
}

function whenEmpty(): string {
  return isSetUp()
    ? "Nothing is waiting. When an agent asks, answer with `watchbill sit`."
    : "Nothing is waiting. Run `watchbill setup`, so that your agents can ask.";
}
