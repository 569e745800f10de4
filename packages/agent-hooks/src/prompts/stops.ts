// Each kind of stop: the questions that it becomes, and the decision that their answers make.
import type { Question } from "@watchbill/escalations/asking/question";
import { ALLOW_LABEL, type PromptKind } from "@watchbill/escalations/rules/prompts";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { HookEvent } from "@watchbill/shared/session/hook";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { describeInput, withOtherFields } from "./describe-input.ts";
import { codeBlock, revealHidden } from "./visible.ts";

export type Decision = { behavior: "allow"; updatedInput?: object } | { behavior: "deny"; message: string };

type Answer = Pick<StoredAnswer, "wording" | "choices" | "note" | "resolution" | "answered_by">;

export interface Stop {
  kind: PromptKind;
  questions: Question[];
  /** Given an answer for each question, in their order. */
  decide: (answers: readonly Answer[]) => Decision;
}

const questionsSchema = z
  .array(
    z.object({
      question: z.string(),
      header: z.optional(z.string()),
      multiSelect: z.optional(z.boolean()),
      options: z.array(
        z.object({ label: z.string(), description: z.optional(z.string()), preview: z.optional(z.string()) }),
      ),
    }),
  )
  .check(z.minLength(1));

export function stopOf({ tool_name: tool, tool_input: input = {}, cwd }: HookEvent): Stop {
  if (tool === undefined) throw new Error("the hook's event has no tool_name");
  if (tool === "AskUserQuestion") return userQuestions(input);
  const folder = revealHidden(cwd);
  if (tool === "ExitPlanMode" && typeof input.plan === "string") {
    const detail = withOtherFields(revealHidden(input.plan), input, ["plan", "planFilePath"]);
    const question = {
      question: `Approve this plan for ${folder}?`,
      detail,
      options: ["Approve", "Keep planning"],
    };
    // Claude Code ignores an approval that does not give the plan back.
    return approval("plan", question, { behavior: "allow", updatedInput: input });
  }
  // The question is what a push shows, so it holds nothing of the input.
  const question = `Allow ${revealHidden(tool)} in ${folder}?`;
  const detail = describeInput(tool, input);
  return approval("permission", { question, detail, options: ["Allow once", "Deny"] }, { behavior: "allow" });
}

function approval(kind: PromptKind, question: Question, allow: Decision): Stop {
  const decide = ([answer]: readonly Answer[]): Decision =>
    answer?.choices.length === 1 && answer.choices[0]?.label === ALLOW_LABEL ? allow : denial(answer);
  return { kind, questions: [question], decide };
}

/** It names who answered, since another agent may pass a denial on. */
export function denial(answer: Answer | undefined): Decision {
  const message = `The user (${answer?.answered_by}) did not allow this, and answered: ${answer?.resolution}`;
  return { behavior: "deny", message };
}

function userQuestions(input: Readonly<Record<string, unknown>>): Stop {
  const asked = validate(questionsSchema, input.questions, "the questions of AskUserQuestion");
  const questions = asked.map(({ question, header, multiSelect, options }, index) => {
    const place =
      asked.length > 1 && `(${index + 1} of ${asked.length}, sent together once all are answered)`;
    const previews = options.map(({ label, preview }) => preview && `${label}:\n\n${codeBlock("", preview)}`);
    return {
      question: revealHidden(question),
      detail:
        revealHidden([header, place].filter(Boolean).join(" ")) +
        previews.map((text) => (text ? `\n\n${text}` : "")).join(""),
      options: options.map(({ label, description }) =>
        revealHidden(description ? `${label}: ${description}` : label),
      ),
      multi: multiSelect === true && options.length > 0,
    };
  });
  const decide = (given: readonly Answer[]): Decision => {
    const pairs = asked.flatMap((question, index) =>
      given[index] ? [{ ...question, answer: given[index] }] : [],
    );
    const answers = pairs.map(({ question, options, answer: { choices, wording, resolution } }) => {
      const isChosen = (index: number): boolean =>
        choices.some(({ label }) => label === wording.options[index]?.label);
      const labels = options.filter((_, index) => isChosen(index)).map(({ label }) => label);
      return [question, labels.length > 0 ? labels.join(", ") : resolution];
    });
    const notes = pairs.flatMap(({ question, answer }) =>
      answer.note ? [[question, { notes: answer.note }]] : [],
    );
    const updatedInput = {
      ...input,
      answers: Object.fromEntries(answers),
      annotations: Object.fromEntries(notes),
    };
    return { behavior: "allow", updatedInput };
  };
  return { kind: "question", questions, decide };
}
