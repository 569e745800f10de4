// Turns the flags of `prepare` into the preparation that the brief and the Python tools read.
import {
  findOption,
  labelOptions,
  type Option,
  type Wording,
  withActionTag,
} from "@watchbill/escalations/wording";
import { citedEscalations, citedTasks } from "@watchbill/questions/rules/citations";
import { messageOf, UsageError } from "@watchbill/shared/errors";
import { NO_RAMIFICATION, type Preparation, preparationSchema } from "@watchbill/shared/schemas/preparation";
import { validate } from "@watchbill/shared/validate";

export interface PreparationFlags {
  question?: string;
  option?: string[];
  ramification?: string[];
  recommend?: string;
  evidence?: string;
  onApply?: string;
  heldBy?: string;
}

export type Draft = Omit<Preparation, "item" | "prepared_at" | "prepared_by">;

/** Undefined if the flags give only evidence, which leaves the question as it stands. */
export function draftPreparation(
  flags: PreparationFlags,
  asked: Pick<Wording, "question" | "options">,
): Draft | undefined {
  const { question, option, ramification, recommend, evidence, onApply, heldBy } = flags;
  if ([question, option, ramification, recommend, onApply, heldBy].every((flag) => flag === undefined))
    return undefined;
  const options = option === undefined ? asked.options : labelOptions(option);
  if (options.length === 0 && heldBy === undefined) {
    throw new UsageError(
      "the question has no options",
      "Give --option, or only --evidence to leave it as it was asked.",
    );
  }
  if (!evidence && (recommend ?? heldBy) !== undefined) {
    throw new UsageError(
      `${heldBy === undefined ? "--recommend" : "--held-by"} needs --evidence`,
      "Say what you checked.",
    );
  }
  const consequences = new Map(
    ramification?.map((flag) => {
      const [label = "", text] = flag.split(/=(.*)/s);
      return [optionNamed(options, "--ramification", label).label, text];
    }),
  );
  const texts = [question, evidence, onApply, ...(option ?? []), ...consequences.values()].join("\n");
  return check({
    question: question ?? asked.question,
    options: options.map((one) =>
      withActionTag({ ...one, ramification: consequences.get(one.label) || NO_RAMIFICATION }),
    ),
    recommendation:
      recommend === undefined
        ? { no_lean: evidence || "None was given." }
        : { option: optionNamed(options, "--recommend", recommend).label, evidence_chain: evidence },
    on_apply: onApply ?? "The answer is recorded and passed on.",
    cites: { escalations: [...new Set(citedEscalations(texts))], tasks: [...new Set(citedTasks(texts))] },
    standing:
      heldBy === undefined
        ? null
        : { kind: "hold", owner: heldBy, release: { manual: `${heldBy} lifts the hold` }, evidence },
  });
}

function optionNamed(options: readonly Option[], flag: string, label: string): Option {
  const option = findOption(options, label.trim());
  if (option !== undefined) return option;
  const labels = options.map((one) => one.label).join(", ");
  throw new UsageError(`${flag} names no option: ${JSON.stringify(label)}`, `The labels are ${labels}.`);
}

/** Checked before anything is written, when the item's key may not be known yet. */
function check(draft: object): Draft {
  try {
    const unsigned = { item: ["decision", "-"], prepared_at: "2000-01-01T00:00:00Z", prepared_by: "-" };
    return validate(preparationSchema, { ...unsigned, ...draft }, "the preparation");
  } catch (error) {
    throw new UsageError(
      messageOf(error),
      "Nothing was stored. Give --question as one sentence, and no blank text.",
    );
  }
}
