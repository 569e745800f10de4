// One question. Above its options is only what its wording decides, so no other news can move them.
import { type Aside, describeAsker, type QuestionView } from "@watchbill/questions/view/view";
import { formatAge, MINUTE } from "@watchbill/shared/time";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { focusOn } from "../keyboard.ts";
import { Choices, Twins } from "./choices.tsx";
import { Composer } from "./composer.tsx";
import { Markdown } from "./markdown.tsx";
import type { Props } from "./page.tsx";

export interface QuestionProps extends Props {
  question: QuestionView;
}

/** In characters. A longer question is set as text. */
const LONGEST_HEADLINE = 200;

export function Card({ docket, question }: QuestionProps): VNode {
  const { number, badge, project, task, id, filedAt, asker, reworded, detail } = question;
  useLayoutEffect(() => {
    if (!document.activeElement?.matches(".filters *")) focusOn(".reading");
  }, []);
  useLayoutEffect(() => document.querySelector(".reading")?.scrollTo(0, 0), [question.shown]);

  return (
    <article class="card" aria-label={`Question ${number}`} data-state={docket.statusOf(question)}>
      <div class="reading" tabIndex={-1}>
        <p class="facts" data-badge={badge}>
          <b class="number">{number}</b>
          <span class="badge">{badge}</span>
          <bdi class="project">{project}</bdi>
          <bdi class="id">{task ? `task ${task} · ${id}` : id}</bdi>
          <span class="age">{filedAt !== undefined && ago(Date.now() - filedAt)}</span>
        </p>
        <h2 class={question.question.length > LONGEST_HEADLINE ? "question wordy" : "question"} dir="auto">
          {question.question}
        </h2>
        {asker && (
          <p class="asker" title={describeAsker(question)}>
            <b class="presence" data-waiting={asker.isWaiting}>
              {asker.isWaiting ? "● Waiting now" : "○ Not waiting"}
            </b>{" "}
            <bdi>{asker.description}</bdi>
          </p>
        )}
        {reworded && <AsideLine aside={reworded} class="aside reworded" />}
        {detail && <Markdown text={detail} />}
        <Choices docket={docket} question={question} />
        {question.cautions.length > 0 && <p class="notice">{question.cautions.join("\n")}</p>}
        {question.asides.map((aside) => (
          <AsideLine key={aside.lead} aside={aside} class="aside" />
        ))}
        <Twins docket={docket} question={question} />
      </div>
      <Composer docket={docket} question={question} />
    </article>
  );
}

function AsideLine({ aside, ...rest }: { aside: Aside; class: string }): VNode {
  return (
    <p {...rest}>
      <b>{aside.lead}</b> <bdi>{aside.text}</bdi>
    </p>
  );
}

// The page is redrawn a few times a minute, which is too seldom to count seconds.
function ago(age: number): string {
  return age < MINUTE ? "just now" : `${formatAge(age)} ago`;
}
