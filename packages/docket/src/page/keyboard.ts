// Single letters are commands, so the page must tell them from a word that was meant for a text box.
import type { Choice, QuestionView } from "@watchbill/questions/view/view";
import type { Docket } from "./state/docket.ts";

/** In milliseconds: two keys closer than this are letters of a word, and a word ends after this. */
const PAUSE = { withinWord: 500, afterWord: 2000 };

const HINTS = {
  typing: "That looked like typing, so nothing is chosen. Tab goes to the text box, and Esc starts over.",
  word: "That looked like a word. Enter again sends the ticked options, and Esc starts over.",
  early: "This question had only just appeared, so that key was ignored.",
  unarmed: "Nothing was sent. Enter sends straight after you choose or type.",
};

const NO_KEY = { key: "", at: Number.NEGATIVE_INFINITY, mayBeWord: false };
const FIELDS = { choice: ".reading", text: "textarea", action: ".action select" };

/** Later letters are the page's own keys. */
export function keyFor(label: string, { options }: QuestionView): string | undefined {
  const alike = options.filter((option) => option.label.toLowerCase() === label.toLowerCase());
  return alike.length === 1 && /^[a-i1-9]$/i.test(label) ? label.toLowerCase() : undefined;
}

export function focusOn(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
}

/** Sends the answer, or goes to the field that is still empty. */
export function sendOrComplete(docket: Docket): void {
  const missing = docket.send();
  if (missing) focusOn(FIELDS[missing]);
}

export class Keyboard {
  readonly #docket: Docket;
  #typingUntil = 0;
  /** The last letter that was pressed on this question. */
  #last = NO_KEY;

  constructor(docket: Docket) {
    this.#docket = docket;
  }

  handle(event: KeyboardEvent): void {
    const { key, target } = event;
    if (!(target instanceof HTMLElement) || event.isComposing || ["Shift", "Control", "Meta"].includes(key))
      return;
    let isHandled: boolean;
    if (target.matches(".filters *")) isHandled = this.#inFilters(event);
    else if (target.matches("textarea, select")) isHandled = this.#inField(event);
    else isHandled = this.#onPage(event, target);
    if (isHandled) event.preventDefault();
  }

  #inFilters({ key }: KeyboardEvent): boolean {
    if (key !== "Enter" && key !== "Escape") return false;
    if (key === "Escape") this.#docket.filter({ search: "" });
    this.#docket.isListOpen = false;
    this.#docket.redraw();
    focusOn(".reading");
    return true;
  }

  #inField(event: KeyboardEvent): boolean {
    if (event.key === "Escape") focusOn(".reading");
    if (event.key.startsWith("Page")) this.#docket.isArmed = false;
    // A phone's keyboard has no Shift+Enter, so there Enter starts a new line.
    if (event.key !== "Enter" || event.shiftKey || matchMedia("(pointer: coarse)").matches) return false;
    if (!event.repeat) this.#enter();
    return true;
  }

  #onPage(event: KeyboardEvent, target: HTMLElement): boolean {
    const docket = this.#docket;
    const { key } = event;
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (key === "Escape" || key === "Tab") [this.#typingUntil, this.#last] = [0, NO_KEY];
    const isText = isPlain && ([...key].length === 1 || key === "Enter");
    if (isText && performance.now() < this.#typingUntil) return this.#ignoreWord();
    if (isText && key !== " " && key !== "Enter") return this.#character(event);
    if (key === "Enter") {
      // A held key must not press a button again either.
      if (target.matches("a, button, summary")) return event.repeat;
      if (!event.repeat) this.#enter();
      return true;
    }
    if (key === "Tab" && !event.shiftKey && target.matches("body, .card .reading") && docket.current) {
      focusOn("textarea");
      return true;
    }
    if (key === "Escape") docket.edit({ choice: undefined });
    // Any other key scrolls, or leaves the question.
    docket.isArmed = false;
    return false;
  }

  #enter(): void {
    const docket = this.#docket;
    if (docket.current === undefined) return;
    if (!docket.isReady) docket.hint = HINTS.early;
    else if (docket.isArmed && this.#last.mayBeWord) docket.hint = HINTS.word;
    else if (docket.isArmed) sendOrComplete(docket);
    else if (docket.canAnswer()) docket.hint = HINTS.unarmed;
    this.#last = { ...this.#last, mayBeWord: false };
  }

  #character({ key: typed, repeat }: KeyboardEvent): boolean {
    const docket = this.#docket;
    const key = typed.toLowerCase();
    if (repeat && key !== "j" && key !== "k") return true;
    const [before, now] = [docket.current, performance.now()];
    const isQuick = now - this.#last.at < PAUSE.withinWord;
    const isInWord = isQuick && key !== this.#last.key;
    docket.isArmed = false;
    if (key === "j" || key === "k") docket.move(key === "j" ? 1 : -1);
    else if (key === "u") docket.undo();
    else if (key === "r") docket.acceptChange();
    else if (key === "p") this.#nextProject(typed === "P" ? -1 : 1);
    else if (key === "/") this.#startSearch();
    else this.#choose(key, isInWord);
    // People tick several options from the top down, unlike the letters of "bad".
    const mayBeWord = before?.multi === true && isQuick && (key <= this.#last.key || this.#last.mayBeWord);
    this.#last = docket.current === before ? { key, at: now, mayBeWord } : NO_KEY;
    return true;
  }

  #choose(key: string, isInWord: boolean): void {
    const docket = this.#docket;
    const { current } = docket;
    const choice = current && choiceFor(key, current);
    const isToggle = current?.multi && choice?.kind === "option";
    if (!choice || (isInWord && !isToggle)) this.#ignoreWord();
    else if (!docket.isReady) {
      // Keys that keep coming are never taken.
      docket.waitForReading();
      docket.hint = HINTS.early;
    } else if (document.querySelector(".card")?.checkVisibility()) {
      docket.choose(choice);
      focusOn(".reading");
      document.querySelector(`[data-key="${key}"]`)?.scrollIntoView({ block: "nearest" });
    }
  }

  #startSearch(): void {
    this.#docket.isListOpen = true;
    this.#docket.redraw();
    const search = document.querySelector<HTMLInputElement>("[type=search]");
    search?.focus();
    search?.select();
  }

  #ignoreWord(): true {
    this.#typingUntil = performance.now() + PAUSE.afterWord;
    this.#docket.edit({ choice: undefined });
    this.#docket.isArmed = false;
    this.#docket.hint = HINTS.typing;
    return true;
  }

  #nextProject(step: number): void {
    const { list } = this.#docket;
    const projects = [undefined, ...list.projects()];
    this.#docket.filter({ project: projects.at((projects.indexOf(list.project) + step) % projects.length) });
  }
}

function choiceFor(key: string, question: QuestionView): Choice | undefined {
  if (key === "o" || key === "x") return { kind: key === "o" ? "own-words" : "dismiss" };
  const option = question.options.find(({ label }) => keyFor(label, question) === key);
  return option && { kind: "option", label: option.label };
}
