import { ANSWER_ACTIONS } from "@watchbill/shared/schemas/preparation";
import type { Context, Topic } from "@watchbill/storage";
import { answerQuestions } from "../answers/answer.ts";
import type { Answer, AnswerResult } from "../answers/model.ts";
import type { Sources } from "../model.ts";
import { presentSitting } from "../sitting.ts";
import { presentView, sendResultOf } from "./present.ts";
import type { Reply, SendResult, SittingView } from "./view.ts";

const KINDS = { option: "option", options: "option", "own-words": "text", dismiss: "dismiss" } as const;

/** All that the terminal and the page can do: read the sitting, and send an answer. */
export class LiveSitting {
  /** Where a change may change the sitting, as of the last read. */
  topics: readonly Topic[] = [];
  readonly context: Context;
  readonly #sources: Sources;
  readonly #onResult: (result: AnswerResult) => void;
  #last: Promise<unknown> = Promise.resolve();

  constructor(context: Context, sources: Sources, onResult: (result: AnswerResult) => void) {
    this.context = context;
    this.#sources = sources;
    this.#onResult = onResult;
  }

  read(): Promise<SittingView> {
    return this.#enqueue(async () => {
      const sitting = await presentSitting(this.context, this.#sources, "screen");
      this.topics = sitting.topics;
      return presentView(sitting);
    });
  }

  send(reply: Reply): Promise<SendResult> {
    return this.#enqueue(async () => {
      const {
        results: [result],
        settle,
      } = await answerQuestions(this.context, this.#sources, [answerOf(reply)], { surface: "docket" });
      await settle();
      if (result === undefined) throw new Error(`item ${reply.number} gave no result`);
      this.#onResult(result);
      return sendResultOf(result);
    });
  }

  /** Resolves once all that was sent so far has been carried out. */
  async idle(): Promise<void> {
    await this.#last;
  }

  // One thing at a time, so that a read never shows an answer half applied.
  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }
}

function answerOf({ number, shown, choice, text, action }: Reply): Answer {
  return {
    number,
    shown,
    kind: KINDS[choice.kind],
    label: choice.kind === "option" ? choice.label : undefined,
    labels: choice.kind === "options" ? choice.labels : undefined,
    note: text,
    action: ANSWER_ACTIONS.find((name) => name === action),
  };
}
