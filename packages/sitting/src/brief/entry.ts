// One numbered item of the brief.

import { resolutionInOneLine } from "@watchbill/escalations/wording";
import { resolutionOf } from "@watchbill/questions/answers/rulings";
import type { Item, Option, Probe } from "@watchbill/questions/model";
import {
  amendedSincePrepared,
  describeCluster,
  describeMembers,
  detailBelowHeading,
  MEMBERS_LEAD,
} from "@watchbill/questions/rules/context";
import { describeRelease } from "@watchbill/questions/rules/standing";
import { inline, quoted, verbatim } from "@watchbill/shared/markdown";
import { formatAge } from "@watchbill/shared/time";
import { type Brief, numberOf, Prose } from "./prose.ts";

/** Runs of lines with a blank line before each. Empty runs leave no gap. */
export function blocks(...runs: readonly (readonly string[])[]): string[] {
  const lines: string[] = [];
  for (const run of runs) {
    if (run.length > 0) lines.push("");
    for (const line of run) lines.push(line);
  }
  return lines;
}

/** Formats Markdown for a terminal. The lines that it gives are shown as they are. */
export type FormatDetail = (markdown: string, isWhole: boolean) => string[];

/**
 * Items that ask the very same share one entry. On a screen, which is where `formatDetail` is given, the
 * question leads, and the id follows with the other particulars.
 */
export function entryLines(
  [item, ...same]: [Item, ...Item[]],
  brief: Brief,
  formatDetail?: FormatDetail,
): string[] {
  const prose = new Prose(item, brief);
  const title = formatDetail ? item.question : prose.summary();
  const isInTitle = prose.titleIsQuestion(title) && (formatDetail !== undefined || item.key[0] === "esc");
  const expectsPreparation = !item.prompt && (!item.plain || brief.lastPreparedAt !== undefined);
  const group = [item, ...same];
  const numbers = group.map((one) => numberOf(one, brief));
  const headings = formatDetail
    ? [
        [
          `### ${numbers.join(", ")}. ${prose.title(title)}`,
          ...group.map((one) => particulars(one, brief, true)),
        ],
      ]
    : group.map((one) => [
        `### ${numberOf(one, brief)}. ${(one === item ? prose : new Prose(one, brief)).name()}`,
        particulars(one, brief, false),
      ]);
  return blocks(
    ...headings,
    isInTitle ? [] : [`**Question:** ${prose.inline(item.question)}`],
    title === item.summary ? [] : firstAskedLines(item, prose),
    detailLines(item, prose, formatDetail),
    lateAmendmentLines(item, prose),
    memberLines(item),
    item.preparation || !expectsPreparation ? [] : ["_awaiting preparation_"],
    item.options.flatMap((option) => optionLines(option, group, prose, brief)),
    group.some(({ number }) => brief.unsaved?.has(number)) ? [] : hintLines(item, numbers),
    preparedLines(item, prose),
    earlierLines(item),
    ...item.ruledMembers.map(({ id, resolution }) => [
      `May be answered already: member ${prose.inline(id)} was closed with`,
      ...prose.excerpt(resolution || "no text", "that record has more"),
    ]),
    ...group.map((one) => newsLines(one, prose)),
    ownershipLines(item, prose),
  );
}

function particulars(item: Item, brief: Brief, onScreen: boolean): string {
  const { projects } = brief;
  const { id, sameAs, severity, taskId, askedBy, asker, age } = item;
  const hasNamesake = projects.some(({ name, root }) => name === item.project && root !== item.projectRoot);
  const project = (hasNamesake && item.projectRoot) || item.project || item.queueDir;
  const who = asker?.description ?? askedBy;
  const parts = [
    project,
    severity,
    taskId && `task ${taskId}`,
    describeCluster(item),
    `asked ${who && `by ${who} `}${formatAge(age)} ago`,
    asker && (asker.isWaiting ? "waiting" : "not waiting"),
    onScreen && id,
  ];
  return `_${onScreen && sameAs.length > 0 ? `${numberOf(item, brief)}: ` : ""}${inline(parts.filter(Boolean).join(" · "))}_`;
}

function firstAskedLines({ summary }: Item, prose: Prose): string[] {
  return [`**Reworded. First asked as:** ${prose.title(summary)}`];
}

// A prompt is never cut or annotated: what is allowed must be exactly what was shown.
function detailLines(item: Item, prose: Prose, format?: FormatDetail): string[] {
  const { preparation, prompt } = item;
  const detail = detailBelowHeading(item);
  if (detail.trim() === "") return [];
  if (preparation) return ["_The record has more detail, which sit and docket show._"];
  if (prompt) return format ? format(detail, true) : (prompt === "permission" ? verbatim : quoted)(detail);
  return format ? format(prose.explain(detail), false) : prose.excerpt(detail, "the record has more");
}

function hintLines({ multi, options, number }: Item, numbers: readonly string[]): string[] {
  if (!multi && numbers.length === 1) return [];
  const [first, second] = options.map(({ label }) => inline(label));
  const all = `${numbers.join(",")}=${first ?? ":your answer"}`;
  return [
    ...(multi && second ? [`Choose one or several, as in ${number}=${first},${second}`] : []),
    ...(numbers.length > 1
      ? [`The same question from ${numbers.length} askers. Answer each, or all as in ${all}`]
      : []),
  ];
}

function earlierLines({ earlier, question }: Item): string[] {
  if (earlier === undefined) return [];
  const asked = earlier.question === question ? "" : `, asked "${earlier.question}"`;
  const text = `${earlier.answeredAt.slice(0, 10)}${asked}: ${resolutionInOneLine(earlier.resolution)}`;
  return [`**Answered before** on ${inline(text)}`];
}

function lateAmendmentLines(item: Item, prose: Prose): string[] {
  const text = amendedSincePrepared(item);
  return text ? ["**Amended since it was prepared:**", ...prose.excerpt(text, "the record has more")] : [];
}

function memberLines({ openMembers }: Item): string[] {
  if (openMembers.length === 0) return [];
  return [`**${MEMBERS_LEAD}**`, ...quoted(describeMembers(openMembers))];
}

function optionLines(
  { label, text, ramification, action }: Option,
  group: readonly Item[],
  prose: Prose,
  brief: Brief,
): string[] {
  const inFavour = group
    .filter(({ askerRecommends }) => askerRecommends === label)
    .map((one) => numberOf(one, brief));
  const whose = group.length === 1 ? "the asker" : `the asker of ${inFavour.join(" and ")}`;
  const mark = inFavour.length > 0 ? ` — recommended by ${whose}` : "";
  const line = `- **${inline(label)}.** ${prose.inline(text)}${action ? ` (${action})` : ""}${mark}`;
  return ramification === "" ? [line] : [line, ...prose.quoted(ramification).map((quote) => `  ${quote}`)];
}

function preparedLines({ preparation }: Item, prose: Prose): string[] {
  if (preparation === undefined) return [];
  const { recommendation: lean, on_apply, cites } = preparation;
  const lines = [
    "no_lean" in lean
      ? `**No lean** — ${prose.inline(lean.no_lean)}`
      : `**Recommendation:** ${inline(lean.option)} — ${prose.inline(lean.evidence_chain)}`,
  ];
  if (on_apply.trim() !== "") lines.push(`**On apply:** ${prose.inline(on_apply)}`);
  const cited = [
    ...cites.escalations.map((id) => prose.inline(id)),
    ...cites.tasks.map((id) => prose.task(id)),
  ];
  if (cited.length > 0) lines.push(`Cites: ${cited.join("; ")}`);
  return lines;
}

function newsLines({ hold, answer }: Item, prose: Prose): string[] {
  const lines: string[] = [];
  if (hold) {
    const { owner } = hold.standing;
    lines.push(
      `Was standing with ${prose.inline(owner)} until ${prose.inline(describeRelease(hold.standing))}: RELEASED`,
    );
  }
  if (answer)
    lines.push(`**Answered, and waiting for \`prepare-sitting apply\`:** ${inline(resolutionOf(answer))}`);
  return lines;
}

// A plain project hears of ownership only where there is something to hear.
function ownershipLines({ probes, plain }: Item, prose: Prose): string[] {
  const searched = plain ? probes.filter(({ absent }) => !absent) : probes;
  if (plain && searched.length === 0) return [];
  const giving = (result: Probe["result"]): Probe[] => searched.filter((probe) => probe.result === result);
  const names = (result: Probe["result"]): string =>
    giving(result)
      .map(({ probe }) => probe)
      .join(", ");
  const mentions = [...giving("owns"), ...giving("mentions")]
    .flatMap(({ probe, evidence }) => [
      `Mentioned (${probe}):`,
      ...prose.excerpt(evidence, "there is more"),
      "",
    ])
    .slice(0, -1);
  const [empty, unavailable] = [names("empty"), names("unavailable")];
  if (unavailable !== "") {
    return [
      `no owner found, but the sweep was partial: unavailable: ${unavailable}; empty: ${empty || "none"}`,
      ...mentions,
    ];
  }
  return plain ? mentions : [`nothing owns this: ${empty || "no probe"} came back empty`, ...mentions];
}
