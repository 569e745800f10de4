// An answer on its way: held for an undo, then sent. It counts as sent only on the server's word.
import {
  labelsOf,
  type QuestionView,
  type Reply,
  type SendResult,
  type Snapshot,
} from "@watchbill/questions/view/view";
import { SECOND } from "@watchbill/shared/time";
import { sendReply } from "../api.ts";
import { forgetDraft } from "./drafts.ts";

const HOLD = 3 * SECOND;

export interface Delivery {
  question: QuestionView;
  reply: Reply;
  /** `unconfirmed`: no reply came, so it may or may not have arrived. */
  state: "held" | "sending" | "sent" | "refused" | "unconfirmed";
  /** What the server said, or why nothing is known. */
  message: string;
  /** The answers that were given in one act share this, and are undone together. */
  timer: number;
}

export class Outbox {
  /** By question, the latest last. */
  readonly deliveries = new Map<string, Delivery>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  inState(...states: Delivery["state"][]): Delivery[] {
    return [...this.deliveries.values()].filter(({ state }) => states.includes(state));
  }

  /** Gives each of `questions` the answer, under its own number and wording. */
  hold(questions: QuestionView[], answer: Reply): void {
    const timer = setTimeout(() => this.send(this.#heldBy(timer)), HOLD);
    for (const question of questions) {
      const reply = { ...answer, key: question.key, number: question.number, shown: question.shown };
      this.deliveries.delete(question.key);
      this.deliveries.set(question.key, { question, reply, state: "held", message: "", timer });
    }
  }

  /** Takes back the latest answer that is still held, and returns its question. */
  undo(): QuestionView | undefined {
    const held = this.#heldBy(this.inState("held").at(-1)?.timer);
    for (const { question } of held) this.deliveries.delete(question.key);
    return held[0]?.question;
  }

  /** Sending an answer twice is safe: the server applies it once. */
  send(deliveries: Delivery[]): void {
    for (const delivery of deliveries) {
      delivery.state = "sending";
      sendReply(delivery.reply)
        .then(
          (result) => finish(delivery, result),
          ({ message }: Error) => {
            if (delivery.state === "sending") Object.assign(delivery, { state: "unconfirmed", message });
          },
        )
        .then(this.#onChange);
    }
    this.#onChange();
  }

  /** Learns of the answers that arrived although their replies did not. */
  confirm(applied: Snapshot["applied"]): void {
    for (const delivery of this.inState("sending", "unconfirmed")) {
      const found = applied.find(({ reply }) => contentOf(reply) === contentOf(delivery.reply));
      if (found) finish(delivery, found.result);
    }
  }

  #heldBy(timer: number | undefined): Delivery[] {
    return this.inState("held").filter((delivery) => delivery.timer === timer);
  }
}

function contentOf({ key, shown, choice, text, action }: Reply): string {
  return JSON.stringify([key, shown, choice.kind, labelsOf(choice), text, action]);
}

function finish(delivery: Delivery, { applied, message, remarks }: SendResult): void {
  if (delivery.state === "sent") return;
  delivery.state = applied ? "sent" : "refused";
  delivery.message = [message, ...remarks].join("\n");
  if (applied) forgetDraft(delivery.question.key);
}
