// The text box and the button. They stay at the foot of the page, and notices float above them.
import { type Choice, labelsOf, needsAction, textPrompt } from "@watchbill/questions/view/view";
import type { VNode } from "preact";
import { sendOrComplete } from "../keyboard.ts";
import { draftOf, hasChanged, replyOf } from "../state/drafts.ts";
import type { QuestionProps } from "./card.tsx";
import { describeDelivery } from "./status-bar.tsx";

export function Composer({ docket, question }: QuestionProps): VNode {
  const { choice, text, action = "", leftOut } = draftOf(question);
  const askers = 1 + docket.twins().filter(({ key }) => !leftOut.includes(key)).length;
  return (
    <div class="composer">
      <div class="floating" role="status">
        <Notice docket={docket} question={question} />
      </div>
      {choice && needsAction(question, choice) && (
        <label class="action">
          What happens to the task?
          <select value={action} onInput={(event) => docket.edit({ action: event.currentTarget.value })}>
            <option value="">Choose…</option>
            {docket.sitting?.actions.map(({ name, effect }) => (
              <option key={name} value={name}>{`${name}: ${effect}`}</option>
            ))}
          </select>
        </label>
      )}
      <textarea
        rows={1}
        dir="auto"
        placeholder={textPrompt(choice)}
        aria-label={textPrompt(choice)}
        value={text}
        readOnly={!docket.isOpen(question)}
        onInput={(event) => docket.edit({ text: event.currentTarget.value })}
      />
      <button
        type="button"
        class={typeof replyOf(question) === "string" ? "send" : "send primary"}
        disabled={!docket.canAnswer()}
        onClick={() => sendOrComplete(docket)}
      >
        {buttonText(choice) + (askers > 1 ? ` to ${askers}` : "")}
      </button>
    </div>
  );
}

function Notice({ docket, question }: QuestionProps): VNode | null {
  const status = docket.statusOf(question);
  const delivery = docket.outbox.deliveries.get(question.key);
  if (status === "open" && hasChanged(question)) {
    return (
      <p class="notice">
        This question has changed. Read it and choose again.
        <button type="button" disabled={!docket.isReady} onClick={() => docket.acceptChange()}>
          <kbd>R</kbd> I have read it
        </button>
      </p>
    );
  }
  if (delivery && !(status === "open" && (docket.hint || docket.isArmed))) {
    return (
      <p class="notice" data-state={delivery.state}>
        {describeDelivery(delivery)}
      </p>
    );
  }
  const unsent = draftOf(question).text === "" ? "" : " Your text was not sent.";
  const text = status === "closed" ? `This question is no longer waiting.${unsent}` : docket.hint;
  return text ? <p class="notice">{text}</p> : null;
}

function buttonText(choice: Choice | undefined): string {
  return choice?.kind === "dismiss" ? "Dismiss" : `Send ${labelsOf(choice).join(", ")}`.trim();
}
