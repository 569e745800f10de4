// Agents wrote the text on this page, so it only ever enters through `textContent`.

export function find<Found extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string): Found {
  const found = parent.querySelector<Found>(selector);
  if (found === null) throw new Error(`the page has no ${selector}`);
  return found;
}

export function fromTemplate(id: string): HTMLElement {
  return find(document.importNode(find<HTMLTemplateElement>(document, `#${id}`).content, true), "*");
}

/** Sets the text of the elements that the keys select, and hides those that have none. */
export function fill(parent: ParentNode, texts: Readonly<Record<string, string>>): void {
  for (const [selector, text] of Object.entries(texts)) {
    const element = find(parent, selector);
    // Rewriting the same text would drop a selection that the person is making in it.
    if (element.textContent !== text) element.textContent = text;
    element.hidden = text === "";
  }
}
