// Turns what was said about one item into a ruling. Where there is any doubt, it asks back.
import { isApproval } from "@watchbill/escalations/rules/prompts";
import { findOption, type Option } from "@watchbill/escalations/wording";
import type { LedgerEntry, Ruling } from "@watchbill/shared/schemas/ledger";
import { ANSWER_ACTIONS } from "@watchbill/shared/schemas/preparation";
import { describeAsker } from "@watchbill/shared/session/asker";
import { userAtHost } from "@watchbill/shared/session/user";
import { ellipsize, isBlank } from "@watchbill/shared/text";
import type { Context } from "@watchbill/storage";
import type { Gathered } from "../gather/gather.ts";
import { isUnapplied } from "../ledger/numbering.ts";
import { otherMeaning } from "../ledger/peers.ts";
import { isOnlyWordingShown, readingsBehind } from "../ledger/showings.ts";
import type { NumberedQuestion } from "../model.ts";
import { isInForce } from "../rules/standing.ts";
import { LONGEST_AMENDED } from "./amendments.ts";
import type { Answer, AnswerOptions, Problem } from "./model.ts";
import { promptProblem } from "./prompts.ts";
import { choicesOf, resolutionOf, rulingFor } from "./rulings.ts";

const LONGEST_QUOTE = 500;

const problem = (code: string, message: string): Problem => ({ code, message });

export function isProblem(decided: Ruling | Problem): decided is Problem {
  return !("kind" in decided);
}

/** `question` is undefined if the entry's item is not open. */
export function decide(
  context: Context,
  gathered: Gathered,
  {
    entry,
    question,
    answers,
  }: { entry: LedgerEntry; question?: NumberedQuestion; answers: readonly Answer[] },
  options: AnswerOptions,
): Ruling | Problem {
  const given = answers.find(({ inBulk }) => inBulk) ?? answers[0];
  if (given === undefined || new Set(answers.map(meaningOf)).size > 1) {
    return problem("conflict", "this item was given more than one answer; give it just one");
  }
  const earlier = entry.answer;
  const isOpen = question !== undefined && entry.state !== "done" && !isInForce(question.hold);
  // The item may have left the list because this very answer was applied, in whole or in part.
  if (!isOpen && !options.recordOnly && earlier && repeats(given, earlier)) return earlier;
  if (question === undefined || (entry.state !== "done" && !isOpen)) return whyNotOpen(entry, question);

  const chosen = chosenOptions(given, question.options);
  // An option that is really labelled `dismiss` comes before the keyword.
  const answer: Answer = chosen.length > 0 ? { ...given, kind: "option" } : given;
  const objection =
    promptProblem(context, question, answer, chosen, options) ??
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
    return problem(
      "too_long",
      `a reconciliation record takes a ruling of up to ${LONGEST_AMENDED} characters`,
    );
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

function whyNotOpen(
  { state, answer, vanished }: LedgerEntry,
  question: NumberedQuestion | undefined,
): Problem {
  if (question?.hold) {
    const { kind, owner, evidence } = question.hold.standing;
    return problem("standing", `this item is standing (${kind}, ${owner}): ${evidence}`);
  }
  if (state !== "done") {
    const causes = "has joined a cluster, is unreadable, or is outside the projects asked for";
    return problem("out_of_sight", `this item ${causes}; run \`watchbill\` to see what is open`);
  }
  if (vanished) return problem("done", "this item was deleted or moved, so this answer was not used");
  if (answer?.applied_at) {
    return problem("done", `this item is done; it was already answered: ${resolutionOf(answer)}`);
  }
  const unfinished = answer ? ". An earlier answer is on record; `apply` will finish or report it" : "";
  const how = "it was already closed, or its asker has withdrawn it";
  return problem("done", `this item is done; ${how}, so this answer was not used${unfinished}`);
}

/** Whether the answerer is known to have seen the present wording under this number. */
function wordingProblem(
  answer: Answer,
  entry: LedgerEntry,
  question: NumberedQuestion,
  { ledger, peers, now }: Gathered,
  { reader }: AnswerOptions,
): Problem | undefined {
  if (answer.shown !== undefined) {
    const isPresent = answer.shown === question.shown || (answer.key && answer.shown === question.digest);
    return isPresent ? undefined : changed(question, "read it again");
  }
  const readings = reader ? readingsBehind(ledger, entry.number, reader) : [];
  if (!reader || entry.shown === null) {
    return problem("not_shown", "no brief has shown this number; run `watchbill` to read the question first");
  }
  if (isApproval(question.prompt) && readings.length === 0) {
    const where = "on a terminal, or from the shell or script that answers";
    return problem("not_shown", `you must read this prompt first: run \`watchbill\` ${where}`);
  }
  const other = otherMeaning(entry, peers, now);
  if (other) {
    const meanings = `here this number is ${question.id} (${question.question}), but it is ${other}`;
    return problem("two_meanings", `${meanings}. Answer again if you mean the first`);
  }
  const sawPresent =
    readings.length > 0
      ? readings.every(({ seen }) => seen[entry.number] === question.shown)
      : isOnlyWordingShown(entry, question);
  return sawPresent
    ? undefined
    : changed(question, "read it again in `watchbill` or `prepare-sitting brief`");
}

function changed({ question, options }: NumberedQuestion, nextStep: string): Problem {
  const quote = (text: string): string => ellipsize(text, LONGEST_QUOTE);
  const wording = [quote(question), ...options.map(({ label, text }) => `(${label}: ${quote(text)})`)].join(
    " ",
  );
  const what = "its question, detail, options or members have changed since it was shown";
  return problem("changed", `${what}; ${nextStep}. It now asks: ${wording}`);
}

function choiceProblem(
  { kind, note, action }: Answer,
  chosen: readonly Option[],
  { number, options, multi }: NumberedQuestion,
): Problem | undefined {
  if (chosen.length > 1 && !multi) return problem("one_option", "this question takes only one option");
  if (action === undefined && new Set(chosen.flatMap((option) => option.action ?? [])).size > 1) {
    return problem("needs_action", "these options name different actions, so name one yourself");
  }
  if (kind === "dismiss" || (kind === "text" ? !isBlank(note) : chosen.length > 0)) return undefined;
  const labels = options.map(({ label }) => label).join(", ");
  const offer = labels === "" ? "this item has no options; write" : `choose ${labels}, or write`;
  const ways = `${offer} '${number}=:your own words' or ${number}=dismiss`;
  return kind === "text"
    ? problem("no_label", `no option was named; ${ways}`)
    : problem("unknown_label", `no such option; ${ways}`);
}

export function needsAction(number: number, { label }: Ruling): Problem {
  const ways = `as in ${number}=${label}/resume${label ? "" : ":…"} or with --action`;
  const actions = ANSWER_ACTIONS.join(", ");
  return problem(
    "needs_action",
    `an orchestrator acts on this answer, so name its action (${actions}), ${ways}`,
  );
}

export function memberFirst(member: number | null): Problem {
  return problem("member_first", `this would also close item ${member}, whose own answer did not go through`);
}
