import { answerQuestions } from "@watchbill/questions/answers/answer";
import type { Sources } from "@watchbill/questions/model";
import type { Outcome } from "@watchbill/shared/cli";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import { openContext } from "@watchbill/storage";
import { readerOf } from "../reader.ts";
import { outcomeOf } from "../results/outcome.ts";
import { parseToken } from "../tokens.ts";

interface Options extends Sources {
  action?: AnswerAction;
  change?: boolean;
}

export async function run({ action, change, ...sources }: Options, tokens: string[]): Promise<Outcome> {
  const context = await openContext();
  const options = { surface: "answer", reader: readerOf(context), action, change };
  return outcomeOf(await answerQuestions(context, sources, tokens.flatMap(parseToken), options));
}
