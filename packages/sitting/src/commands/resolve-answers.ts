import { appendMarkers } from "@watchbill/questions/answers/markers";
import type { Payload } from "@watchbill/questions/answers/model";
import {
  applyPayload,
  closePayloads,
  memoryPayloads,
  taskPayloads,
} from "@watchbill/questions/answers/payloads";
import { inTurn, recordAnswers } from "@watchbill/questions/answers/record";
import { type AskBack, isResolved, type Resolved } from "@watchbill/questions/answers/resolve";
import { parseToken } from "@watchbill/questions/answers/tokens";
import type { Sitting } from "@watchbill/questions/model";
import type { Sources } from "@watchbill/questions/sources";
import { lines, type Outcome } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import type { JsonObject } from "@watchbill/shared/json";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import { oneLine } from "@watchbill/shared/text";

interface Options extends Sources {
  answer: string[];
  action?: AnswerAction;
}

export async function run(options: Options): Promise<Outcome> {
  const manner = { action: options.action, applying: false };
  const { verdicts, sitting } = await inTurn(() =>
    recordAnswers(options, options.answer.map(parseToken), manner),
  );
  const resolved = [...new Set(verdicts.filter(isResolved))];
  const asked = verdicts.filter((verdict): verdict is AskBack => !isResolved(verdict));
  const text = [
    ...echoTable(resolved),
    ...(asked.length === 0 ? [] : ["", "ASK BACK:", ...asked.map(askBackLine)]),
    ...(resolved.length === 0 ? [] : [""]),
    ...resolved.map(({ number, ruling }) => `item ${number} resolution_turns=${ruling.turns}`),
  ];
  const value = {
    resolved: resolved.map((one) => resolvedJson(one, sitting, options)),
    ask_back: asked.map(({ attempt: { item, option }, code, reason }) => ({ item, option, code, reason })),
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

function askBackLine({ attempt, reason }: AskBack): string {
  return oneLine(`- item '${attempt.item}', option '${attempt.option}': ${reason}`);
}

function resolvedJson(resolved: Resolved, sitting: Sitting, sources: Sources): JsonObject {
  const { number, id, ruling } = resolved;
  const { kind, label, text, note, answered_at, turns, subject } = ruling;
  const payloads = subject.reconciliation
    ? [applyPayload(number, ruling, sources)]
    : byHand(resolved, sitting);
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

function byHand({ number, ruling, needsAction }: Resolved, sitting: Sitting): Payload[] {
  const { escalation_id } = ruling.subject;
  const oldNote = sitting.numbered.find((item) => item.number === number)?.triageNote ?? "";
  const stamp = { escalation_id, triage_note: appendMarkers(oldNote, ruling.markers) };
  return [
    ...(escalation_id === null ? [] : [{ tool: "stamp_triage", args: stamp }]),
    ...closePayloads(ruling, sitting.projects, { needsAction, between: taskPayloads(ruling) }),
    ...memoryPayloads(ruling),
  ];
}
