import { answerQuestions } from "@watchbill/questions/answers/answer";
import { isProblem } from "@watchbill/questions/answers/decide";
import { unknownItem } from "@watchbill/questions/answers/failures";
import type { Payload, RecordedRuling } from "@watchbill/questions/answers/model";
import { closePayloads, memoryPayloads, taskPayloads } from "@watchbill/questions/answers/payloads";
import { appendMarkers } from "@watchbill/questions/answers/rulings";
import type { Project, Question, Sources } from "@watchbill/questions/model";
import { lines, type Outcome } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import type { JsonObject } from "@watchbill/shared/json";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import { oneLine } from "@watchbill/shared/text";
import { openContext } from "@watchbill/storage";
import { applyPayload } from "../brief/apply-payload.ts";
import { readerOf } from "../reader.ts";
import { parseToken } from "../tokens.ts";

interface Options extends Sources {
  answer: string[];
  action?: AnswerAction;
}

interface Resolved extends RecordedRuling {
  question: Question;
}

export async function run(options: Options): Promise<Outcome> {
  const context = await openContext();
  const answers = options.answer.flatMap(parseToken);
  const { decided, projects } = await answerQuestions(context, options, answers, {
    surface: "resolve-answers",
    reader: readerOf(context),
    action: options.action,
    recordOnly: true,
  });
  const itemOf = new Map(decided.flatMap((item) => item.answers.map((answer) => [answer, item])));
  const resolved = [...new Set(answers.flatMap((answer) => itemOf.get(answer) ?? []))].flatMap(
    ({ question, outcome }): Resolved[] =>
      question && !isProblem(outcome)
        ? [{ number: question.number, id: question.id, ruling: outcome, question }]
        : [],
  );
  const asked = answers.flatMap((answer) => {
    const outcome = itemOf.get(answer)?.outcome ?? unknownItem(answer);
    return isProblem(outcome) ? { ...answer.typed, code: outcome.code, reason: outcome.message } : [];
  });
  const askBackLines = asked.map(({ item, option, reason }) =>
    oneLine(`- item '${item}', option '${option}': ${reason}`),
  );
  const text = [
    ...echoTable(resolved),
    ...(asked.length === 0 ? [] : ["", "ASK BACK:", ...askBackLines]),
    ...(resolved.length === 0 ? [] : [""]),
    ...resolved.map(({ number, ruling }) => `item ${number} resolution_turns=${ruling.turns}`),
  ];
  const value = {
    resolved: resolved.map((one) => resolvedJson(one, projects, options)),
    ask_back: asked,
  };
  return { output: lines(text, value), exitCode: asked.length === 0 ? EXIT.done : EXIT.askBack };
}

function echoTable(resolved: readonly Resolved[]): string[] {
  if (resolved.length === 0) return ["No answer resolved."];
  const row = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => oneLine(cell).replace(/(?<!\\)(\\*)\|/g, "$1$1\\|")).join(" | ")} |`;
  return [
    row(["#", "record", "option", "text", "note", "answered at"]),
    "|---|---|---|---|---|---|",
    ...resolved.map(({ number, id, ruling: { kind, label, text, note, answered_at } }) =>
      row([`${number}`, id, kind === "dismiss" ? kind : label, text, note, answered_at]),
    ),
  ];
}

function resolvedJson(resolved: Resolved, projects: Project[], sources: Sources): JsonObject {
  const { number, id, ruling } = resolved;
  const { kind, label, text, note, answered_at, turns, subject } = ruling;
  const payloads = subject.reconciliation
    ? [applyPayload(number, ruling, sources)]
    : byHand(resolved, projects);
  return {
    number,
    record: id,
    kind,
    option: label,
    text,
    note,
    answered_at,
    resolution_turns: turns,
    payloads,
  };
}

function byHand({ ruling, question: { record, needsAction } }: Resolved, projects: Project[]): Payload[] {
  const { escalation_id } = ruling.subject;
  const stamp = { escalation_id, triage_note: appendMarkers(record?.triage_note ?? "", ruling.markers) };
  return [
    ...(escalation_id === null ? [] : [{ tool: "stamp_triage", args: stamp }]),
    ...closePayloads(ruling, projects, { needsAction, between: taskPayloads(ruling) }),
    ...memoryPayloads(ruling),
  ];
}
