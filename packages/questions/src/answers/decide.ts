// Turns what was said about one item into a ruling. Where there is any doubt, it asks back.

import { findOption, type Option } from "@watchbill/escalations/wording";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import { describeAsker } from "@watchbill/shared/session/asker";
import { userAtHost } from "@watchbill/shared/session/user";
import { isBlank } from "@watchbill/shared/text";
import type { Context } from "@watchbill/storage";
import type { Gathered } from "../gather/model.ts";
import { isUnapplied } from "../ledger/numbering.ts";
import type { NumberedQuestion } from "../model.ts";
import { isInForce } from "../rules/standing.ts";
import { LONGEST_AMENDED } from "./amendments.ts";
import { needsAction, whyNotOpen } from "./failures.ts";
import type { Answer, AnswerOptions, Decided, Problem } from "./model.ts";
import { promptProblem } from "./prompts.ts";
import { choicesOf, resolutionOf, rulingFor } from "./rulings.ts";
import { wordingProblem } from "./wording-check.ts";

export function isProblem(decided: Ruling | Problem): decided is Problem {
  return !("kind" in decided);
}

export function decide(
  context: Context,
  gathered: Gathered,
  { entry, question, answers }: Omit<Decided, "outcome">,
  options: AnswerOptions,
): Ruling | Problem {
  const given = answers.find(({ inBulk }) => inBulk) ?? answers[0];
  if (given === undefined || new Set(answers.map(meaningOf)).size > 1) {
    return { code: "conflict", message: "this item was given more than one answer; give it just one" };
  }
  const earlier = entry.answer;
  const isOpen =
    question !== undefined && entry.state !== "done" && !(question.hold && isInForce(question.hold));
  // The item may have left the list because this very answer was applied, in whole or in part.
  if (!isOpen && !options.recordOnly && earlier && repeats(given, earlier)) return earlier;
  if (question === undefined || (entry.state !== "done" && !isOpen)) return whyNotOpen(entry, question);

  const chosen = chosenOptions(given, question.options);
  // An option that is really labelled `dismiss` comes before the keyword.
  const answer: Answer = chosen.length > 0 ? { ...given, kind: "option" } : given;
  const objection =
    (question.prompt && promptProblem(context, question.prompt, question, answer, chosen, options)) ??
    wordingProblem(answer, entry, question, gathered, options) ??
    choiceProblem(answer, chosen, question);
  if (objection) return objection;

  const isRelayed = options.reader !== undefined && context.caller.session !== null;
  const ruling = rulingFor(question, answer, chosen, {
    ...options,
    sittingId: gathered.ledger.sitting_id,
    turns: entry.answer_rounds + 1,
    now: gathered.now,
    by: userAtHost() + (isRelayed ? `, through ${describeAsker(context.caller)}` : ""),
  });
  if (!isOpen) return { ...ruling, replaces: true };
  if (!options.recordOnly && question.needsAction && ruling.action === null)
    return needsAction(entry.number, ruling);
  if (question.reconciliation && [...resolutionOf(ruling)].length > LONGEST_AMENDED) {
    return {
      code: "too_long",
      message: `a reconciliation record takes a ruling of up to ${LONGEST_AMENDED} characters`,
    };
  }
  const isRetry =
    earlier &&
    isUnapplied(entry) &&
    earlier.action === ruling.action &&
    earlier.subject.revision === question.digest &&
    resolutionOf(earlier) === resolutionOf(ruling);
  return isRetry ? earlier : ruling;
}

function meaningOf({ kind, label, labels, note, action, shown }: Answer): string {
  return JSON.stringify([kind, labels ?? label?.toLowerCase(), note, action, shown]);
}

/** In the question's order. None if any label is unknown. */
function chosenOptions({ kind, label, labels }: Answer, options: readonly Option[]): Option[] {
  if (kind === "text") return [];
  const whole = label !== undefined && findOption(options, label);
  if (whole) return [whole];
  const named = (labels ?? label?.split(",") ?? []).map((one) => findOption(options, one.trim()));
  return named.includes(undefined) ? [] : options.filter((option) => named.includes(option));
}

function repeats(answer: Answer, ruling: Ruling): boolean {
  const choices = choicesOf(ruling).map((choice) => ({ ...choice, ramification: "" }));
  return (
    answer.kind === ruling.kind &&
    chosenOptions(answer, choices).length === choices.length &&
    answer.note.trim() === (ruling.kind === "text" ? ruling.text : ruling.note) &&
    (answer.action === undefined || answer.action === (ruling.action ?? "resume"))
  );
}

function choiceProblem(
  { kind, note, action }: Answer,
  chosen: readonly Option[],
  { number, options, multi }: NumberedQuestion,
): Problem | undefined {
  if (chosen.length > 1 && !multi)
    return { code: "one_option", message: "this question takes only one option" };
  if (action === undefined && new Set(chosen.flatMap((option) => option.action ?? [])).size > 1) {
    return { code: "needs_action", message: "these options name different actions, so name one yourself" };
  }
  if (kind === "dismiss" || (kind === "text" ? !isBlank(note) : chosen.length > 0)) return undefined;
  const labels = options.map(({ label }) => label).join(", ");
  const offer = labels === "" ? "this item has no options; write" : `choose ${labels}, or write`;
  const ways = `${offer} '${number}=:your own words' or ${number}=dismiss`;
  return kind === "text"
    ? { code: "no_label", message: `no option was named; ${ways}` }
    : { code: "unknown_label", message: `no such option; ${ways}` };
}
