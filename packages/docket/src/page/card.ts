import type { QuestionView, SittingView } from "@watchbill/questions/view/view";
import { formatAge, MINUTE } from "@watchbill/shared/time";
import { AnswerForm } from "./answer-form.ts";
import { sendReply } from "./api.ts";
import { fill, find, fromTemplate } from "./dom.ts";

/** `gone`: it stopped waiting while the person was answering it. */
type State = "open" | "sending" | "answered" | "gone";

const WORDY = 200;
const LONGEST_UNFOLDED = { characters: 420, lines: 6 };

/** One question. It is updated in place, so that focus, a choice and a half-typed note all survive. */
export class Card {
  readonly element: HTMLElement = fromTemplate("card");
  readonly #actions: SittingView["actions"];
  #question: QuestionView;
  #form: AnswerForm | undefined;
  #listed = true;
  #wasSent = false;

  constructor(question: QuestionView, actions: SittingView["actions"]) {
    this.#question = question;
    this.#actions = actions;
    this.element.dataset.number = String(question.number);
    this.element.ariaLabel = `Question ${question.number}`;
    this.#enter("open");
    this.element.addEventListener("focusin", () => this.addForm());
  }

  get state(): State {
    return this.element.dataset.state as State;
  }

  /** A browser takes many seconds over a thousand forms, so a card gets its own only when needed. */
  addForm(): void {
    if (this.#form !== undefined) return;
    const form = new AnswerForm(this.#question, this.#actions);
    form.element.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.#send(form);
    });
    find(this.element, ".body").append(form.element);
    this.#form = form;
  }

  show(question: QuestionView): void {
    if (!this.#listed && this.state !== "sending") this.#enter("open");
    this.#listed = true;
    if (this.state === "answered") return;
    this.#question = question;
    drawQuestion(this.element, question);
    if (this.#form?.update(question) && this.state === "open") {
      this.#enter("open", "This question has just changed. Read it and choose again.");
    }
  }

  /** The question has stopped waiting. Returns false if the card has no reason to stay. */
  withdraw(): boolean {
    this.#listed = false;
    if (this.state !== "open") return true;
    // A card that vanished after a failed answer would look like success.
    if (!this.#wasSent && !this.#form?.text.value.trim()) return false;
    const why = this.#wasSent ? find(this.element, ".verdict").textContent : "Your text was not sent.";
    this.#enter("gone", `${why}\nThis question is no longer waiting; see Standing and Done below.`);
    return true;
  }

  #enter(state: State, message: string = ""): void {
    this.element.dataset.state = state;
    if (this.#form) this.#form.element.inert = state === "sending";
    find(this.element, ".verdict").textContent = message;
  }

  async #send(form: AnswerForm): Promise<void> {
    const reply = form.reply();
    if (reply === undefined || this.state !== "open") return;
    this.element.focus({ preventScroll: true });
    this.#wasSent = true;
    this.#enter("sending");
    const { applied, message, remarks } = await sendReply(reply);
    const otherwise = this.#listed ? "open" : "gone";
    this.#enter(applied ? "answered" : otherwise, [message, ...remarks].join("\n"));
    if (!applied) return;
    form.forgetDraft();
    this.element.dispatchEvent(new Event("answered", { bubbles: true }));
  }
}

function drawQuestion(card: HTMLElement, question: QuestionView): void {
  const { detail } = question;
  const folded =
    detail.length > LONGEST_UNFOLDED.characters || detail.split("\n").length > LONGEST_UNFOLDED.lines;
  fill(card, {
    ".number": String(question.number),
    ".severity": question.severity,
    ".project": question.project,
    ".task": question.task && `task ${question.task}`,
    ".id": question.id,
    ".age": question.filedAt === undefined ? "" : ago(Date.now() - question.filedAt),
    ".question": question.question,
    ".summary": question.summary,
    ".short": folded ? "" : detail,
    ".cautions": question.cautions.join("\n"),
    ".excerpt": detail.slice(0, WORDY),
    ".long pre": folded ? detail : "",
  });
  card.dataset.severity = question.severity;
  find(card, ".question").classList.toggle("wordy", question.question.length > WORDY);
  find(card, ".long").hidden = !folded;
}

// The page is redrawn a few times a minute, which is too seldom to count seconds.
function ago(age: number): string {
  return age < MINUTE ? "just now" : `${formatAge(age)} ago`;
}
