import {
  type Choice,
  needsAction,
  type OptionView,
  type QuestionView,
  type Reply,
  type SittingView,
} from "@watchbill/questions/view/view";
import { fill, find, fromTemplate } from "./dom.ts";
import { loadDraft, saveDraft } from "./drafts.ts";

const OPTION = "option:";
const PROMPTS = { option: "Add a note", "own-words": "Your answer", dismiss: "Say why (optional)" };

/** One question's choices, note and button. */
export class AnswerForm {
  readonly element: HTMLElement = fromTemplate("form");
  readonly text: HTMLTextAreaElement;
  readonly #action: HTMLSelectElement;
  #question: QuestionView;

  constructor(question: QuestionView, actions: SittingView["actions"]) {
    const { element } = this;
    this.#question = question;
    this.text = find(element, "textarea");
    this.text.value = loadDraft(question);
    this.#action = find(element, "select");
    this.#action.append(
      new Option("Choose…", ""),
      ...actions.map(({ name, effect }) => new Option(`${name}: ${effect}`, name)),
    );
    this.#drawOptions();
    this.#refresh();

    this.text.addEventListener("input", () => {
      saveDraft(this.#question, this.text.value);
      if (this.#choice() === undefined) find<HTMLInputElement>(element, "[value=own-words]").checked = true;
    });
    element.addEventListener("input", () => this.#refresh());
  }

  /** Returns true if the question changed under a choice, which is then undone. */
  update(question: QuestionView): boolean {
    const changed = question.shown !== this.#question.shown;
    const chosen = changed ? this.element.querySelector<HTMLInputElement>("input:checked") : null;
    if (chosen) chosen.checked = false;
    this.#question = question;
    if (changed) find(this.element, ".options").replaceChildren();
    this.#drawOptions();
    this.#refresh();
    return chosen !== null;
  }

  /** Undefined until there is something to send. */
  reply(): Reply | undefined {
    const choice = this.#choice();
    const text = this.text.value.trim();
    if (choice === undefined || (choice.kind === "own-words" && text === "")) return undefined;
    const { number, shown } = this.#question;
    return { number, shown, choice, text, action: this.#action.disabled ? undefined : this.#action.value };
  }

  forgetDraft(): void {
    saveDraft(this.#question, "");
  }

  #choice(): Choice | undefined {
    const value = this.element.querySelector<HTMLInputElement>("input:checked")?.value;
    if (value === undefined) return undefined;
    if (value === "own-words" || value === "dismiss") return { kind: value };
    return { kind: "option", label: value.slice(OPTION.length) };
  }

  #drawOptions(): void {
    const { options, recommendation, onApply } = this.#question;
    fill(this.element, {
      ".lean b": recommendation?.label === undefined ? "No lean:" : `Why ${recommendation.label}:`,
      ".lean span": recommendation?.evidence ?? "",
      ".on-apply span": onApply,
    });
    find(this.element, ".lean").hidden = recommendation === undefined;
    find(this.element, ".on-apply").hidden = onApply === "";
    const list = find(this.element, ".options");
    list.hidden = options.length === 0;
    options.forEach((option, index) => {
      const row = list.children[index] ?? list.appendChild(optionRow(option));
      fill(row, { kbd: option.label, ".text": option.text, ".ramification": option.ramification });
      find(row, ".recommended").hidden = option.label !== recommendation?.label;
    });
  }

  #refresh(): void {
    const choice = this.#choice();
    const undecided = this.#question.options.length === 0 ? "own-words" : "option";
    this.text.placeholder = PROMPTS[choice?.kind ?? undecided];
    this.text.ariaLabel = this.text.placeholder;
    this.#action.disabled = choice === undefined || !needsAction(this.#question, choice);
    find(this.element, ".action").hidden = this.#action.disabled;
    const button = find<HTMLButtonElement>(this.element, "button");
    button.disabled = this.reply() === undefined;
    button.textContent = buttonText(choice);
  }
}

function optionRow({ label }: OptionView): HTMLElement {
  const row = fromTemplate("option");
  const radio = find<HTMLInputElement>(row, "input");
  radio.value = OPTION + label;
  // Later letters are the page's own keys.
  if (/^[a-i1-9]$/i.test(label)) radio.dataset.key = label.toLowerCase();
  return row;
}

function buttonText(choice: Choice | undefined): string {
  if (choice?.kind === "option") return `Send ${choice.label}`;
  return choice?.kind === "dismiss" ? "Dismiss" : "Send";
}
