import type { Registry } from "@watchbill/decision-registry";
import type { Sitting } from "@watchbill/questions/model";
import { inline } from "@watchbill/shared/markdown";
import { counted } from "@watchbill/shared/text";
import { formatAge, formatTimestamp, type Window } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { type Brief, briefOf } from "../brief/prose.ts";
import { briefSections, shortfallLine } from "../brief/text.ts";
import { autonomousCloses } from "./closes.ts";
import { readHistory, standingPolicy, trialLines } from "./history.ts";
import { Section } from "./section.ts";
import { landed, spend, stuck } from "./work.ts";

export interface ReturnBrief {
  text: string;
  /** By each section's slug, in order. */
  health: Record<string, "ok" | "degraded">;
}

interface Part {
  slug: string;
  title: string;
  whenEmpty?: string;
  section: Section;
}

export async function composeReturnBrief(
  context: Context,
  sitting: Sitting,
  window: Window,
  registry: Registry,
): Promise<ReturnBrief> {
  const { projects, queuesScanned } = sitting;
  const histories = await Promise.all(queuesScanned.map((dir) => readHistory(context, dir, window)));
  const parts: Part[] = [
    { slug: "decisions", title: "Decisions needed", section: decisions(await briefOf(context, sitting)) },
    {
      slug: "standing_policy",
      title: "Rulings made under standing policy",
      whenEmpty: "No shadow rulings in the window.",
      section: standingPolicy(histories, window),
    },
    {
      slug: "landed",
      title: "Landed",
      whenEmpty: "No landing is on record for the window.",
      section: await landed(projects, window),
    },
    {
      slug: "stuck",
      title: "Stuck and why",
      whenEmpty: "No task is on record as blocked.",
      section: await stuck(projects, histories),
    },
    {
      slug: "spend",
      title: "Spend and cap hits",
      whenEmpty: "No spend is on record.",
      section: await spend(projects, window),
    },
    {
      slug: "closes",
      title: "Autonomous closes",
      section: autonomousCloses(await registry.decisions.all(), window),
    },
  ];
  const now = formatTimestamp(sitting.generatedAt);
  const facts = [
    `generated ${now}`,
    `window: ${formatTimestamp(window.since)} to ${formatTimestamp(window.until)}`,
    `queues scanned: ${queuesScanned.map(inline).join(", ") || "none"}`,
    `preparation: ${freshness(sitting)}`,
    ...trialLines(histories).map((line) => `trial, ${line}`),
  ];
  const blocks = [
    "# Return brief",
    facts.map((fact) => `- ${fact}`).join("\n"),
    ...parts.flatMap((part, index) => [`## ${index + 1}. ${part.title}`, `_as of ${now}_`, ...bodyOf(part)]),
  ];
  const health = parts.map(({ slug, section }) => [slug, section.shortfalls.length > 0 ? "degraded" : "ok"]);
  return { text: `${blocks.join("\n\n")}\n`, health: Object.fromEntries(health) };
}

function decisions(sitting: Brief): Section {
  const section = new Section();
  // The brief's first heading is this section's own, and its others move down a level.
  const [, ...lines] = briefSections(sitting);
  section.blocks.push(
    lines
      .map((line) => line.replace(/^## /, "### "))
      .join("\n")
      .trim(),
  );
  section.shortfalls.push(...sitting.shortfalls);
  return section;
}

function bodyOf({ whenEmpty = "", section: { blocks, shortfalls } }: Part): string[] {
  if (shortfalls.length === 0) return blocks.length > 0 ? blocks : [whenEmpty];
  return [
    ...blocks,
    "**Shortfalls:** this section may be incomplete.",
    shortfalls.map(shortfallLine).join("\n"),
  ];
}

function freshness({ numbered, lastPreparedAt: newest, generatedAt }: Sitting): string {
  if (newest === undefined) return "none recorded";
  const prepared = numbered.filter(({ preparation }) => preparation !== undefined).length;
  const when = `${formatTimestamp(newest)} (${formatAge(generatedAt - newest)} ago)`;
  return `${prepared} of ${counted(numbered.length, "question")} prepared; the newest at ${when}`;
}
