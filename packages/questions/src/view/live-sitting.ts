import { markCollected } from "@watchbill/escalations/asking/collect";
import { ANSWER_ACTIONS } from "@watchbill/shared/schemas/preparation";
import { userAtHost } from "@watchbill/shared/session/user";
import { SECOND } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { answerQuestions } from "../answers/answer.ts";
import type { Answer, AnswerResult } from "../answers/model.ts";
import type { Sitting, Sources } from "../model.ts";
import { presentSitting } from "../sitting.ts";
import { itemKeyOf, presentView, sendResultOf, viewKey } from "./present.ts";
import { labelsOf, type Reply, type SendResult, type SittingView } from "./view.ts";

export interface Surface {
  /** Recorded with each answer. */
  name: "sit" | "docket";
  onResult: (result: AnswerResult) => void;
}

const KINDS = { option: "option", options: "option", "own-words": "text", dismiss: "dismiss" } as const;

/** Not every change is announced: a task store's is not, nor the death of a prompt's session. */
const READ_AGAIN_AFTER = { usually: 20 * SECOND, withPrompts: 2 * SECOND };

/** All that the terminal and the page can do: read the sitting, follow it, and act on it. */
export class LiveSitting {
  readonly #context: Context;
  readonly #sources: Sources;
  readonly #surface: Surface;
  #latest: Sitting | undefined;
  #work: Promise<unknown> = Promise.resolve();

  constructor(context: Context, sources: Sources, surface: Surface) {
    this.#context = context;
    this.#sources = sources;
    this.#surface = surface;
  }

  read(): Promise<SittingView> {
    return this.#enqueue(async () => {
      this.#latest = await presentSitting(this.#context, this.#sources, "screen");
      return presentView(this.#latest);
    });
  }

  /** The sitting as soon as it is `wanted`, or else after at most 20 seconds. Call `read` first. */
  async waitFor(
    wanted: (view: SittingView) => boolean,
    signal: AbortSignal,
  ): Promise<SittingView | undefined> {
    const { topics = [], numbered = [] } = this.#latest ?? {};
    const timeout = READ_AGAIN_AFTER[numbered.some(({ prompt }) => prompt) ? "withPrompts" : "usually"];
    let view: SittingView | undefined;
    for await (const _ of this.#context.storage.changes(topics, { timeout, signal })) {
      view = await this.read();
      // A new queue ends the wait too, so that the next one watches it.
      if (wanted(view) || JSON.stringify(this.#latest?.topics) !== JSON.stringify(topics)) break;
    }
    return view;
  }

  send(reply: Reply): Promise<SendResult> {
    return this.#enqueue(async () => {
      const options = { surface: this.#surface.name };
      const { results, settle } = await answerQuestions(
        this.#context,
        this.#sources,
        [answerOf(reply)],
        options,
      );
      const [result] = results;
      if (result === undefined) throw new Error(`item ${reply.number} gave no result`);
      this.#surface.onResult(result);
      await settle();
      return sendResultOf(result);
    });
  }

  /** Marks a row of "Answered, not yet done" as done, so that its asker does not act on it again. */
  markDone(rowKey: string): Promise<SendResult> {
    return this.#enqueue(async () => {
      const [kind, queueId = "", id = ""] =
        this.#latest?.undone.find(({ key }) => viewKey(key) === rowKey)?.key ?? [];
      const queue = kind && (await this.#context.storage.queues.at(queueId));
      const marked =
        queue && (await markCollected(this.#context, queue, id, { as: "done", by: userAtHost() }));
      const applied = marked?.applied ?? false;
      return { applied, message: applied ? "Marked done." : "It has been collected already.", remarks: [] };
    });
  }

  /** Resolves once all that was sent so far has been carried out. */
  async idle(): Promise<void> {
    await this.#work;
  }

  // One thing at a time, so that a read never shows an answer half applied.
  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#work.then(work);
    this.#work = result.catch(() => {});
    return result;
  }
}

function answerOf({ key, number, shown, choice, text, action }: Reply): Answer {
  return {
    ...(key === undefined ? { number } : { key: itemKeyOf(key) }),
    shown,
    kind: KINDS[choice.kind],
    labels: KINDS[choice.kind] === "option" ? labelsOf(choice) : undefined,
    note: text,
    action: ANSWER_ACTIONS.find((name) => name === action),
  };
}
