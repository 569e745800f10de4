import type { Outcome } from "@watchbill/shared/cli";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import { answerAttempts } from "../answers/answer.ts";
import { outcomeOf } from "../answers/outcome.ts";
import { parseToken } from "../answers/tokens.ts";
import type { Sources } from "../flags.ts";

export async function run(options: Sources & { action?: AnswerAction }, tokens: string[]): Promise<Outcome> {
  return outcomeOf(await answerAttempts(options, tokens.map(parseToken), options.action));
}
