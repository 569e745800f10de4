// The page's state, and what a person can do to it. Only one question is on screen at a time, and only
// that one can be answered, once it has been there for a moment.
import type { Choice, QuestionView, Snapshot } from "@watchbill/questions/view/view";
import { type Draft, draftOf, editDraft, hasChanged, replyOf, toggled } from "./drafts.ts";
import { type Delivery, Outbox } from "./outbox.ts";
import { QuestionList } from "./question-list.ts";

/** In milliseconds. A key or a click that comes sooner was meant for what was there before. */
const READING_TIME = 800;

const MISSING = {
  choice: "Nothing was sent. Choose an option first, or “My own words”.",
  text: "",
  action: "Say what happens to the task.",
};

export type Status = Exclude<Delivery["state"], "refused"> | "open" | "closed";

export class Docket {
  readonly list = new QuestionList();
  readonly outbox: Outbox;
  readonly redraw: () => void;
  sitting: Snapshot["sitting"] | undefined;
  /** Why the page may be out of date. */
  connectionFault = "";
  /** Why the last key or click did nothing. */
  hint = "";
  /** A narrow screen shows either the list or the question. */
  isListOpen = false;
  /** Whether what is on screen has been there long enough to be acted on. */
  isReady = false;
  /** Whether the person's last act was to choose or to type. Only then does Enter send. */
  isArmed = false;
  #currentKey: string | undefined;
  #timer: number | undefined;
  /** The questions that have been on screen for a moment, each in the wording that it had. */
  readonly #read = new Map<string, string>();

  constructor(redraw: () => void) {
    this.redraw = redraw;
    this.outbox = new Outbox(redraw);
  }

  get current(): QuestionView | undefined {
    return this.list.get(this.#currentKey);
  }

  statusOf(question: QuestionView): Status {
    const delivery = this.outbox.deliveries.get(question.key);
    if (delivery && delivery.state !== "refused") return delivery.state;
    return this.list.isWaiting(question) ? "open" : "closed";
  }

  isOpen = (question: QuestionView): boolean => this.statusOf(question) === "open";

  /** The open questions that ask the same as the current one. */
  twins(): QuestionView[] {
    return (this.current?.sameAs ?? []).flatMap((key) => this.list.get(key) ?? []).filter(this.isOpen);
  }

  canAnswer(): boolean {
    const { current } = this;
    return current !== undefined && this.isReady && this.isOpen(current) && !hasChanged(current);
  }

  update({ sitting, applied }: Snapshot): void {
    const [before, wasIdle] = [this.#subject(), !this.list.all().some(this.isOpen)];
    this.sitting = sitting;
    this.list.update(sitting.questions);
    this.outbox.confirm(applied);
    // A parked question is answered and still listed. It is open again once it is reworded.
    for (const { question, reply } of this.outbox.inState("sent")) {
      const now = this.list.get(question.key);
      if (now && now.shown !== reply.shown) this.outbox.deliveries.delete(now.key);
    }
    const first = wasIdle ? this.#nextOpen() : undefined;
    if (first) this.open(first);
    else if (this.#subject() !== before) this.waitForReading();
  }

  /** With no question, shows the overview. */
  open(question: QuestionView | undefined): void {
    this.#currentKey = question?.key;
    this.hint = "";
    // This records the wording that was on screen, so that a change to it is noticed.
    if (question) editDraft(question, {});
    this.waitForReading();
  }

  /** Opens the next or the previous row that has an open question. */
  move(step: 1 | -1): void {
    const rows = step === 1 ? this.list.rows() : this.list.rows().toReversed();
    const at = rows.findIndex((row) => row.some(({ key }) => key === this.#currentKey));
    const target = rows
      .slice(at + 1)
      .flat()
      .find(this.isOpen);
    if (target === undefined) return;
    this.open(target);
    // The person has read this one before, and asked for it.
    this.isReady = this.#read.get(target.key) === target.shown;
  }

  filter(change: Partial<Pick<QuestionList, "search" | "project">>): void {
    Object.assign(this.list, change);
    this.tidy();
    this.open(this.list.rows().flat().find(this.isOpen));
  }

  /** Clears finished questions from the list, which is for when the person is not pointing at it. */
  tidy(): void {
    this.list.dropClosed((one) => one === this.current || !["sent", "closed"].includes(this.statusOf(one)));
  }

  waitForReading(): void {
    this.isReady = false;
    this.isArmed = false;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.isReady = true;
      if (this.current) this.#read.set(this.current.key, this.current.shown);
      this.redraw();
    }, READING_TIME);
  }

  /** The person has seen that the wording changed. */
  acceptChange(): void {
    if (!this.current || !this.isReady || !hasChanged(this.current)) return;
    editDraft(this.current, { shown: this.current.shown });
    this.waitForReading();
  }

  edit(change: Partial<Draft>): void {
    if (this.current) editDraft(this.current, change);
    this.hint = "";
    this.isArmed = true;
  }

  choose(choice: Choice): void {
    const { current } = this;
    if (current === undefined || !this.canAnswer()) return;
    const isToggle = current.multi && choice.kind === "option";
    this.edit({ choice: isToggle ? toggled(current, choice.label) : choice });
  }

  /** Holds the answer for an undo, and moves on. Returns the part of it that is missing, if one is. */
  send(): keyof typeof MISSING | undefined {
    const { current } = this;
    if (current === undefined || !this.canAnswer()) return undefined;
    const reply = replyOf(current);
    if (typeof reply === "string") {
      this.hint = MISSING[reply];
      return reply;
    }
    const { leftOut } = draftOf(current);
    this.outbox.hold([current, ...this.twins().filter(({ key }) => !leftOut.includes(key))], reply);
    this.open(this.#nextOpen());
    return undefined;
  }

  undo(): void {
    const question = this.outbox.undo();
    if (question === undefined) return;
    this.open(question);
    this.hint = "Taken back. Nothing was sent.";
  }

  /** What an answer would be to: the wording on screen, and who would get it. */
  #subject(): string {
    return JSON.stringify([this.current?.shown, this.twins().map(({ key }) => key)]);
  }

  #nextOpen(): QuestionView | undefined {
    const questions = this.list.rows().flat();
    const at = questions.findIndex(({ key }) => key === this.#currentKey);
    return [...questions.slice(at + 1), ...questions].find(this.isOpen);
  }
}
