// Matches answers to what the operator was shown. Where there is any doubt, it asks back.
import type { Ledger, LedgerEntry, Ruling } from "@watchbill/shared/schemas/ledger";
import { ANSWER_ACTIONS } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import { indexBy } from "../keys.ts";
import { isUnapplied } from "../ledger/numbering.ts";
import { type Peer, rivalFor } from "../ledger/peers.ts";
import { outdated } from "../ledger/showing.ts";
import type { Item, Sitting } from "../model.ts";
import { LONGEST_AMENDED } from "./amendments.ts";
import type { Answer } from "./model.ts";
import { repeats, ruleOn } from "./rulings.ts";
import type { Attempt, Manner } from "./tokens.ts";
import { resolutionOf } from "./wording.ts";

export interface Resolved {
  number: number;
  id: string;
  ruling: Ruling;
  needsAction: boolean;
}

export interface AskBack {
  attempt: Attempt;
  /** Empty if the number named no item. */
  id: string;
  question: string;
  code: string;
  reason: string;
}

export type Verdict = Resolved | AskBack;

type Doubt = [code: string, reason: string];

interface Context extends Manner {
  sitting: Sitting;
  peers: readonly Peer[];
}

export function isResolved(verdict: Verdict): verdict is Resolved {
  return "ruling" in verdict;
}

/** One verdict for each attempt, and the ledger with the rounds counted and the rulings on record. */
export function resolveAttempts(
  attempts: readonly Attempt[],
  context: Context,
): { ledger: Ledger; verdicts: Verdict[] } {
  const { ledger, numbered, standing, closeable, generatedAt } = context.sitting;
  const items = new Map([...numbered, ...standing, ...closeable].map((item) => [item.number, item]));
  const byNumber = indexBy(attempts, ({ answer }) => (answer ? [`${answer.number}`] : []));
  const verdicts = new Map<Attempt, Verdict>();
  const at = formatTimestamp(generatedAt);

  const judgements = new Map<number, Ruling | Doubt>();
  for (const entry of ledger.entries) {
    const group = byNumber.get(`${entry.number}`);
    if (group) judgements.set(entry.number, judge(group, entry, items.get(entry.number), context));
  }
  const doubted = numbered.filter(({ number }) => Array.isArray(judgements.get(number)));

  const entries = ledger.entries.map((entry) => {
    const group = byNumber.get(`${entry.number}`);
    const own = judgements.get(entry.number);
    if (group === undefined || own === undefined) return entry;
    const item = items.get(entry.number);
    const id = entry.key.at(-1) ?? "";
    const member = doubted.find(
      ({ queueDir, escalationId }) =>
        queueDir === item?.queueDir && item.members.includes(escalationId ?? ""),
    );
    const judged = member && !Array.isArray(own) ? memberFirst(member.number) : own;
    if (Array.isArray(judged)) {
      const [code, reason] = judged;
      const question = item?.question ?? entry.title ?? "";
      for (const attempt of group) verdicts.set(attempt, { attempt, id, question, code, reason });
      if (entry.state === "done") return entry;
      const doubted_at = code === "two_meanings" ? at : entry.doubted_at;
      const shown = code === "changed" ? outdated(entry.shown) : entry.shown;
      return { ...entry, answer_rounds: entry.answer_rounds + 1, doubted_at, shown };
    }
    const resolved = { number: entry.number, id, ruling: judged, needsAction: item?.needsAction ?? false };
    for (const attempt of group) verdicts.set(attempt, resolved);
    if (judged === entry.answer) return entry;
    const first_answered_at = entry.first_answered_at ?? at;
    return { ...entry, answer_rounds: judged.turns, first_answered_at, last_answered_at: at, answer: judged };
  });

  return {
    ledger: { ...ledger, entries },
    verdicts: attempts.map((one) => verdicts.get(one) ?? unknown(one)),
  };
}

function unknown(attempt: Attempt): AskBack {
  const [code, reason]: Doubt = attempt.answer
    ? ["unknown_item", "no brief has shown an item with this number"]
    : ["not_a_number", "expected an item's number, as in 3=A"];
  return { attempt, id: "", question: "", code, reason };
}

function judge(
  group: readonly Attempt[],
  entry: LedgerEntry,
  item: Item | undefined,
  context: Context,
): Ruling | Doubt {
  const [given] = group.map((attempt) => attempt.answer);
  if (given === undefined || new Set(group.map(({ answer }) => JSON.stringify(answer))).size > 1) {
    return ["conflict", "this item was given more than one answer"];
  }
  // An option that is really labelled `dismiss` comes before the keyword.
  const isLabel = given.label !== undefined && item?.options.some(({ label }) => label === given.label);
  const answer: Answer = isLabel ? { ...given, kind: "option" } : given;
  const earlier = entry.answer;

  if (item === undefined || item.bucket === "standing") {
    // The item left the list because this very answer was applied, in whole or in part.
    return context.applying && earlier && repeats(answer, earlier) ? earlier : whyNotOpen(entry, item);
  }
  const doubt = doubtOfNumber(answer, entry, item, context) ?? doubtOfChoice(answer, item);
  if (doubt) return doubt;
  const { ledger, generatedAt: now } = context.sitting;
  const turns = entry.answer_rounds + 1;
  const ruling = ruleOn(item, answer, { sittingId: ledger.sitting_id, turns, now, action: context.action });
  if (context.applying && item.needsAction && ruling.action === null)
    return needsAction(entry.number, ruling);
  if (item.reconciliation && [...resolutionOf(ruling)].length > LONGEST_AMENDED) {
    return ["too_long", `a reconciliation record takes a ruling of up to ${LONGEST_AMENDED} characters`];
  }
  const isRetry =
    earlier &&
    isUnapplied(entry) &&
    earlier.action === ruling.action &&
    earlier.subject.revision === item.revision;
  return isRetry && resolutionOf(earlier) === resolutionOf(ruling) ? earlier : ruling;
}

function whyNotOpen({ state, answer }: LedgerEntry, item: Item | undefined): Doubt {
  if (item?.hold) {
    const { kind, owner, evidence } = item.hold.standing;
    return ["standing", `this item is standing (${kind}, ${owner}): ${evidence}`];
  }
  if (state !== "done")
    return [
      "out_of_sight",
      "this item has joined a cluster, is unreadable, or is outside the projects asked for; read the brief again",
    ];
  if (answer?.applied_at)
    return ["done", `this item is done; it was already answered: ${resolutionOf(answer)}`];
  const unfinished = answer ? ". An earlier answer is on record; `apply` will finish or report it" : "";
  return ["done", `this item is done; it was already closed, so this answer was not used${unfinished}`];
}

function doubtOfNumber(
  answer: Answer,
  entry: LedgerEntry,
  item: Item,
  { peers, sitting }: Context,
): Doubt | undefined {
  if (answer.shown === undefined) {
    if (entry.shown === null) return ["not_shown", "no brief has shown this number; read the brief first"];
    const rival = rivalFor(entry, peers, sitting.generatedAt);
    if (rival) {
      const meanings = `here this number is ${item.id} (${item.question}), but it is ${rival}`;
      return ["two_meanings", `${meanings}. Answer again if you mean the first`];
    }
  }
  const seen = answer.shown ?? entry.shown?.digest ?? item.shown;
  if (seen === item.shown) return undefined;
  const where = answer.shown === undefined ? " in `prepare-sitting brief`" : "";
  return [
    "changed",
    `its question, options or members have changed since it was shown; read it again${where}`,
  ];
}

function doubtOfChoice({ kind, label, note }: Answer, { number, options }: Item): Doubt | undefined {
  const labels = options.map((option) => option.label);
  if (kind === "dismiss" || (kind === "text" ? note !== "" : labels.includes(label ?? ""))) return undefined;
  const offer =
    labels.length === 0 ? "this item has no options; write" : `choose ${labels.join(", ")}, or write`;
  const ways = `${offer} '${number}=:your own words' or ${number}=dismiss`;
  return kind === "text"
    ? ["no_label", `no option was named; ${ways}`]
    : ["unknown_label", `no such option; ${ways}`];
}

export function needsAction(number: number, { label }: Ruling): Doubt {
  const ways = `as in ${number}=${label}/resume${label ? "" : ":…"} or with --action`;
  return [
    "needs_action",
    `an orchestrator acts on this answer, so name its action (${ANSWER_ACTIONS.join(", ")}), ${ways}`,
  ];
}

export function memberFirst(member: number | null): Doubt {
  return ["member_first", `this would also close item ${member}, whose own answer did not go through`];
}
