import { find } from "./dom.ts";

const OPEN_CARD = ".card[data-state=open]";

/** Focuses the nearest open question after `from`, or before it. With no `from`, the first. */
export function moveFocus(from: Element | null, direction: "next" | "previous"): void {
  const cards = [...document.querySelectorAll<HTMLElement>(".card")];
  const at = from === null ? -1 : cards.indexOf(from as HTMLElement);
  const ahead = direction === "next" || at < 0 ? cards.slice(at + 1) : cards.slice(0, at).reverse();
  const target = ahead.find((card) => card.matches(OPEN_CARD));
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: "nearest" });
}

export function handleKey(event: KeyboardEvent): void {
  if (!(event.target instanceof HTMLElement) || event.isComposing || event.altKey) return;
  const card = event.target.closest<HTMLElement>(".card");
  const isField = event.target.matches("textarea, select");
  const handled = isField && card ? handleInField(event, card) : handleOnPage(event, event.target, card);
  if (handled) event.preventDefault();
}

function handleInField(event: KeyboardEvent, card: HTMLElement): boolean {
  if (event.key === "Escape") {
    card.focus();
    return true;
  }
  // A phone's keyboard has no Shift+Enter, so there Enter starts a new line.
  const isNewLine = event.shiftKey || matchMedia("(pointer: coarse)").matches;
  return event.key === "Enter" && !isNewLine && send(event, card);
}

function handleOnPage(event: KeyboardEvent, target: HTMLElement, card: HTMLElement | null): boolean {
  if (event.ctrlKey || event.metaKey) return false;
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") {
    moveFocus(card, key === "j" ? "next" : "previous");
    return true;
  }
  if (!card?.matches(OPEN_CARD)) return false;
  if (key === "enter") return !target.matches("summary, button") && send(event, card);

  const radio = card.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  radio?.click();
  const next = key === "n" || key === "o" ? find(card, "textarea") : radio;
  next?.focus();
  return next !== null;
}

function send(event: KeyboardEvent, card: HTMLElement): boolean {
  // A key that is held down must not go on to send the next question's answer.
  if (!event.repeat) find<HTMLFormElement>(card, "form").requestSubmit();
  return true;
}
