import { type Choice, describeAsker, labelsOf } from "@watchbill/questions/view/view";
import type { ComponentChildren, VNode } from "preact";
import { focusOn, keyFor } from "../keyboard.ts";
import { draftOf } from "../state/drafts.ts";
import type { QuestionProps } from "./card.tsx";

export function Choices(props: QuestionProps): VNode {
  const { docket, question } = props;
  return (
    <fieldset class="choices" aria-label="Your answer" disabled={!docket.canAnswer()}>
      {question.multi && <p class="aside">Choose all that apply.</p>}
      {question.options.map(({ label, text, ramification, recommended }) => (
        <ChoiceBox
          {...props}
          key={label}
          choice={{ kind: "option", label }}
          shortcut={keyFor(label, question)}
        >
          <bdi class="text">{text}</bdi>
          {ramification && <bdi class="ramification">{ramification}</bdi>}
          {recommended && <span class="recommended">{recommended}</span>}
        </ChoiceBox>
      ))}
      <div class="otherwise">
        <ChoiceBox {...props} choice={{ kind: "own-words" }} shortcut="o">
          My own words
        </ChoiceBox>
        <ChoiceBox {...props} choice={{ kind: "dismiss" }} shortcut="x">
          Dismiss
        </ChoiceBox>
      </div>
    </fieldset>
  );
}

interface ChoiceProps extends QuestionProps {
  choice: Choice;
  shortcut: string | undefined;
  children: ComponentChildren;
}

function ChoiceBox({ docket, question, choice, shortcut, children }: ChoiceProps): VNode {
  const chosen = draftOf(question).choice;
  const [label] = labelsOf(choice);
  const isChosen = label === undefined ? chosen?.kind === choice.kind : labelsOf(chosen).includes(label);
  return (
    <label class="choice" data-key={shortcut}>
      <input
        type={question.multi && label !== undefined ? "checkbox" : "radio"}
        // With no name in common, the arrow keys scroll and never change the choice.
        name={label === undefined ? choice.kind : `option ${label}`}
        checked={isChosen}
        onClick={() => {
          docket.choose(choice);
          focusOn(choice.kind === "own-words" ? "textarea" : ".reading");
        }}
      />
      {shortcut ? <kbd>{label ?? shortcut.toUpperCase()}</kbd> : <b class="label">{label}</b>}
      {children}
    </label>
  );
}

/** The other agents that ask the very same. Each gets the answer, unless it is left out. */
export function Twins({ docket, question }: QuestionProps): VNode | null {
  const twins = docket.twins();
  const { leftOut } = draftOf(question);
  if (twins.length === 0) return null;
  const toggled = (key: string): string[] =>
    leftOut.includes(key) ? leftOut.filter((other) => other !== key) : [...leftOut, key];
  return (
    <fieldset class="twins" disabled={!docket.canAnswer()}>
      <legend>Also send this answer to</legend>
      {twins.map((twin) => (
        <label key={twin.key}>
          <input
            type="checkbox"
            checked={!leftOut.includes(twin.key)}
            onClick={() => docket.edit({ leftOut: toggled(twin.key) })}
          />
          <b class="number">{twin.number}</b> <bdi>{describeAsker(twin)}</bdi>
        </label>
      ))}
    </fieldset>
  );
}
