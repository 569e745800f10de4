// One numbered item of the brief.

import { resolutionOf } from "@watchbill/questions/answers/wording";
import type { Item, Option, Probe, Sitting } from "@watchbill/questions/model";
import { amendedSincePrepared, describeCluster } from "@watchbill/questions/rules/context";
import { describeRelease } from "@watchbill/questions/rules/standing";
import { inline } from "@watchbill/shared/markdown";
import { formatAge } from "@watchbill/shared/time";
import { Prose } from "./prose.ts";

/** Runs of lines with a blank line before each. Empty runs leave no gap. */
export function blocks(...runs: readonly (readonly string[])[]): string[] {
  return runs.flatMap((run) => (run.length === 0 ? [] : ["", ...run]));
}

/** On a screen the question leads, and the id follows with the other particulars. */
export function entryLines(item: Item, sitting: Sitting, onScreen: boolean): string[] {
  const prose = new Prose(item, sitting);
  const heading = `### ${item.number}. ${onScreen ? prose.title() : prose.name()}`;
  const isAsked = prose.nameIsQuestion() && (onScreen || item.key[0] === "esc");
  const expectsPreparation = !item.plain || sitting.preparations.length > 0;
  return blocks(
    [heading, particulars(item, sitting, onScreen)],
    isAsked ? [] : [`**Question:** ${prose.inline(item.question)}`],
    item.preparation || item.detail.trim() === "" ? [] : prose.excerpt(item.detail, "the record has more"),
    lateAmendmentLines(item, prose),
    item.preparation || !expectsPreparation ? [] : ["_awaiting preparation_"],
    item.options.flatMap((option) => optionLines(option, prose)),
    preparedLines(item, prose),
    ...item.ruledMembers.map(({ id, resolution }) => [
      `May be answered already: member ${prose.inline(id)} was closed with`,
      ...prose.excerpt(resolution || "no text", "that record has more"),
    ]),
    newsLines(item, prose),
    ownershipLines(item, prose),
  );
}

function particulars(item: Item, { projects }: Sitting, withId: boolean): string {
  const { id, severity, taskId, askedBy, age } = item;
  const hasNamesake = projects.some(({ name, root }) => name === item.project && root !== item.projectRoot);
  const project = (hasNamesake && item.projectRoot) || item.project || item.queueDir;
  const asked = `asked ${askedBy && `by ${askedBy} `}${formatAge(age)} ago`;
  const parts = [project, severity, taskId && `task ${taskId}`, describeCluster(item), asked, withId && id];
  return `_${inline(parts.filter(Boolean).join(" · "))}_`;
}

function lateAmendmentLines(item: Item, prose: Prose): string[] {
  const text = amendedSincePrepared(item);
  return text ? ["**Amended since it was prepared:**", ...prose.excerpt(text, "the record has more")] : [];
}

function optionLines({ label, text, ramification, action }: Option, prose: Prose): string[] {
  const line = `- **${inline(label)}.** ${prose.inline(text)}${action ? ` (${action})` : ""}`;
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
