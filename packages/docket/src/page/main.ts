import { fetchSnapshot } from "./api.ts";
import { Board } from "./board.ts";
import { fill } from "./dom.ts";
import { handleKey, moveFocus } from "./keyboard.ts";

const RETRY_AFTER = 2000;

async function follow(board: Board): Promise<never> {
  for (let revision = "", isFirst = true; ; ) {
    try {
      const snapshot = await fetchSnapshot(revision);
      revision = snapshot.revision;
      board.show(snapshot.sitting);
      fill(document, { ".connection": "" });
      if (isFirst) document.querySelector<HTMLElement>(".card")?.focus({ preventScroll: true });
      isFirst = false;
    } catch (error) {
      revision = "";
      fill(document, { ".connection": `${(error as Error).message} What you see may be out of date.` });
      await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
    }
  }
}

document.addEventListener("keydown", handleKey);
document.addEventListener("answered", ({ target }) => {
  // Unless the person has moved on already.
  if (target === document.activeElement) moveFocus(document.activeElement, "next");
});
void follow(new Board());
