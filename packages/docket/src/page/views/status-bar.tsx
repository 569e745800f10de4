// What has become of the latest answer. The bar has one height, whatever it says.
import { labelsOf } from "@watchbill/questions/view/view";
import type { VNode } from "preact";
import type { Delivery } from "../state/outbox.ts";
import { show } from "./list.tsx";
import type { Props } from "./page.tsx";

const KEYS = [
  ["J K", "move"],
  ["A B", "choose"],
  ["Tab", "note"],
  ["Enter", "send"],
  ["/", "search"],
  ["P", "project"],
] as const;

export function StatusBar({ docket }: Props): VNode {
  const { outbox } = docket;
  // A failure stays here until it is dealt with, since its question has left the screen.
  const delivery =
    outbox.inState("held").at(-1) ??
    outbox.inState("unconfirmed", "refused").at(-1) ??
    outbox.inState("sending").at(-1) ??
    outbox.inState("sent").at(-1);
  return (
    <footer class="status-bar">
      <div class="delivery" role="status" data-state={delivery?.state}>
        {!delivery && "An answer can be undone for three seconds."}
        {delivery && (
          <>
            <b class="number">{delivery.question.number}</b>
            <bdi class="clamped">{describeDelivery(delivery)}</bdi>
            <Remedy docket={docket} delivery={delivery} />
          </>
        )}
      </div>
      <p class="keys">
        {KEYS.map(([keys, effect]) => (
          <span key={keys}>
            {keys.split(" ").map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
            {effect}
          </span>
        ))}
      </p>
    </footer>
  );
}

function Remedy({ docket, delivery }: Props & { delivery: Delivery }): VNode | null {
  const { outbox, list, current } = docket;
  const { state, question, timer } = delivery;
  if (state === "held") {
    return (
      <button key={timer} type="button" class="undo" onClick={() => docket.undo()}>
        <kbd>U</kbd> Undo
      </button>
    );
  }
  if (state === "unconfirmed") {
    return (
      <button key={state} type="button" onClick={() => outbox.send(outbox.inState("unconfirmed"))}>
        Try again
      </button>
    );
  }
  if (state !== "refused") return null;
  const isShown = current?.key === question.key || list.get(question.key) === undefined;
  return (
    <button
      key={state}
      type="button"
      onClick={() =>
        isShown ? outbox.deliveries.delete(question.key) : show(docket, list.get(question.key))
      }
    >
      {isShown ? "OK" : "Show"}
    </button>
  );
}

export function describeDelivery({ state, message, question, reply }: Delivery): string {
  if (state === "sent") return `Sent: ${message}`;
  if (state === "refused") return `Not sent: ${message}`;
  if (state === "unconfirmed") return `Not confirmed. ${message}`;
  const options = question.options.filter(({ label }) => labelsOf(reply.choice).includes(label));
  const parts = [...options.map(({ label, text }) => `${label}: ${text}`), reply.text];
  const answer = [reply.choice.kind === "dismiss" && "a dismissal", ...parts].filter(Boolean).join(" · ");
  return `${state === "held" ? "About to send" : "Sending"} ${answer}`;
}
