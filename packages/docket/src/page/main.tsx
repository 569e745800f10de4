import { SECOND } from "@watchbill/shared/time";
import { render } from "preact";
import { fetchSnapshot } from "./api.ts";
import { focusOn, Keyboard } from "./keyboard.ts";
import { Docket } from "./state/docket.ts";
import { draftOf } from "./state/drafts.ts";
import { Page } from "./views/page.tsx";

const RETRY_AFTER = 2 * SECOND;

const docket: Docket = new Docket(() => render(<Page docket={docket} />, document.body));
const keyboard = new Keyboard(docket);

async function follow(): Promise<never> {
  for (let revision = ""; ; ) {
    const isFirst = docket.sitting === undefined;
    try {
      const snapshot = await fetchSnapshot(revision);
      revision = snapshot.revision;
      docket.connectionFault = "";
      docket.update(snapshot);
      if (isFirst) openLinked();
    } catch (error) {
      revision = "";
      docket.connectionFault = (error as Error).message;
    }
    docket.redraw();
    if (isFirst && docket.current && draftOf(docket.current).text) focusOn("textarea");
    if (revision === "") await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
  }
}

/** Opens the question that a push links to, or the one that was on screen before a reload. */
function openLinked(): void {
  const linked = docket.list.all().find(({ fragment }) => fragment === location.hash);
  if (linked) docket.open(linked);
  else if (location.hash !== "") docket.hint = "The question in that link is no longer waiting.";
}

// A closed tab or a locked phone runs no timers, so what is held goes at once.
function leave(): void {
  docket.outbox.send(docket.outbox.inState("held"));
}

function disarm(): void {
  docket.isArmed = false;
}

document.addEventListener("keydown", (event) => keyboard.handle(event));
document.addEventListener("visibilitychange", () => {
  if (document.hidden) leave();
  docket.tidy();
  docket.waitForReading();
});
addEventListener("pagehide", leave);
addEventListener("hashchange", openLinked);
addEventListener("blur", disarm);
addEventListener("wheel", disarm, { passive: true });
addEventListener("pointerdown", (event) => (event.target as Element).closest("textarea") ?? disarm());
// Handlers only change the state. These come after them, and draw it.
for (const type of ["keydown", "input", "click", "visibilitychange", "hashchange"]) {
  addEventListener(type, (event) => {
    // Drawing a box between its click and its input event would undo the click.
    if (type !== "click" || !(event.target as Element).closest("label")) docket.redraw();
  });
}
void follow();
