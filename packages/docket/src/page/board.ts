import type { RowView, SittingView } from "@watchbill/questions/view/view";
import { Card } from "./card.ts";
import { fill, find, fromTemplate } from "./dom.ts";

/** Later cards get their forms as they come within two screens of the view, or take the focus. */
const FORMS_AT_ONCE = 30;
const AHEAD = { rootMargin: "200% 0px" };

/** The whole page. */
export class Board {
  readonly #cards = new Map<string, Card>();
  readonly #list = find(document, ".questions");
  readonly #approach = new IntersectionObserver((entries) => {
    const near = new Set(entries.flatMap(({ isIntersecting, target }) => (isIntersecting ? target : [])));
    for (const card of this.#cards.values()) if (near.has(card.element)) card.addForm();
  }, AHEAD);

  show(sitting: SittingView): void {
    this.#showQuestions(sitting);
    // What was answered here keeps its place above, so that nothing moves under the pointer.
    const hasNoCard = (row: RowView): boolean => this.#cards.get(keyOf(row))?.state !== "answered";
    showList(".standing", sitting.standing.map(drawRow));
    showList(".done", sitting.done.filter(hasNoCard).map(drawRow));
    showList(".shortfalls", sitting.shortfalls.map(drawShortfall));

    const waiting = sitting.questions.length;
    document.title = waiting === 0 ? "Docket" : `(${waiting}) Docket`;
    fill(document, { ".tally": waiting === 0 ? "" : `${waiting} waiting` });
    find(document, ".empty").hidden = waiting > 0;
  }

  #showQuestions({ questions, actions }: SittingView): void {
    const listed = new Set(questions.map(keyOf));
    for (const [key, card] of this.#cards) {
      if (listed.has(key) || card.withdraw()) continue;
      this.#approach.unobserve(card.element);
      card.element.remove();
      this.#cards.delete(key);
    }
    for (const [place, question] of questions.entries()) {
      const card = this.#cards.get(keyOf(question)) ?? new Card(question, actions);
      this.#cards.set(keyOf(question), card);
      card.show(question);
      if (place < FORMS_AT_ONCE) card.addForm();
      else this.#approach.observe(card.element);
      if (!card.element.isConnected) this.#insert(card.element, question.number);
    }
  }

  // The other cards stay where they are: moving an element takes the focus out of it.
  #insert(element: HTMLElement, number: number): void {
    let before = this.#list.lastElementChild;
    while (before instanceof HTMLElement && Number(before.dataset.number) > number) {
      before = before.previousElementSibling;
    }
    if (before === null) this.#list.prepend(element);
    else before.after(element);
  }
}

// A new sitting may give a number to another item.
function keyOf({ number, id }: Pick<RowView, "number" | "id">): string {
  return `${number} ${id}`;
}

function showList(selector: string, items: HTMLElement[]): void {
  const section = find(document, selector);
  section.hidden = items.length === 0;
  find(section, "ul").replaceChildren(...items);
}

function drawRow({ number, id, text, remark }: RowView): HTMLElement {
  const row = fromTemplate("row");
  fill(row, { ".number": String(number), ".text": text || id, ".id": text && id, ".remark": remark });
  return row;
}

function drawShortfall(textContent: string): HTMLElement {
  return Object.assign(document.createElement("li"), { textContent });
}
