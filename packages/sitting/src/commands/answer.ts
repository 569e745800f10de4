import { answerAttempts } from "@watchbill/questions/answers/answer";
import { parseToken } from "@watchbill/questions/answers/tokens";
import type { Sources } from "@watchbill/questions/sources";
import type { Outcome } from "@watchbill/shared/cli";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import { outcomeOf } from "../results/outcome.ts";

export async function run(options: Sources & { action?: AnswerAction }, tokens: string[]): Promise<Outcome> {
  return outcomeOf(await answerAttempts(options, tokens.map(parseToken), options.action));
}
