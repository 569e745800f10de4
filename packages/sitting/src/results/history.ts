// Past questions as text, a few lines to each.
import { resolutionInOneLine } from "@watchbill/escalations/wording";
import type { PastAnswer } from "@watchbill/questions/history";
import { ellipsize, oneLine } from "@watchbill/shared/text";
import { formatSeconds } from "@watchbill/shared/time";

type Paint = (text: string) => string;
type Style = Record<"bold" | "dim" | "green", Paint>;

export const PLAIN: Style = { bold: String, dim: String, green: String };

const LONGEST_TEXT = 500;

const fit = (text: string): string => oneLine(ellipsize(resolutionInOneLine(text), LONGEST_TEXT));

export function historyLines(past: readonly PastAnswer[], total: number, style: Style): string[] {
  if (total === 0) return ["No past question matches."];
  const more =
    total > past.length ? [style.dim(`${total - past.length} more. Add words, or raise --limit.`)] : [];
  return [...past.map((one) => entryLines(one, style)), more]
    .flatMap((run) => (run.length > 0 ? ["", ...run] : []))
    .slice(1);
}

function entryLines({ project, record, answer, at, ask }: PastAnswer, { bold, dim, green }: Style): string[] {
  const { wording, resolution, answered_by, surface, replaced } = answer;
  const facts = [
    `${formatSeconds(at).slice(0, 16).replace("T", " ")} UTC`,
    project,
    record.id,
    answered_by && `by ${answered_by}`,
    surface && `via ${surface}`,
    ask && collection(ask),
  ];
  return [
    bold(fit(wording.question)),
    ...(record.summary === wording.question ? [] : [`  first asked as: ${fit(record.summary)}`]),
    `  ${green(fit(resolution || `(${record.status}, with no text)`))}`,
    ...replaced.map((earlier) => `  in place of: ${fit(earlier.resolution)}`),
    `  ${dim(oneLine(facts.filter(Boolean).join(" · ")))}`,
  ];
}

function collection({ collected }: NonNullable<PastAnswer["ask"]>): string {
  if (collected === null) return "not collected yet";
  return { asker: "the agent got it", watcher: "the watcher took it", done: "marked done" }[collected.as];
}
