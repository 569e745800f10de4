// The brief as Markdown.

import { resolutionInOneLine } from "@watchbill/escalations/wording";
import type {
  AwaitingClose,
  DoneItem,
  Item,
  Shortfall,
  StandingItem,
  UndoneAnswer,
} from "@watchbill/questions/model";
import { docketReason } from "@watchbill/questions/rules/docket-threshold";
import { describeRelease } from "@watchbill/questions/rules/standing";
import { namingPath } from "@watchbill/shared/errors";
import { inline } from "@watchbill/shared/markdown";
import { ellipsize, shellQuote } from "@watchbill/shared/text";
import { formatTimestamp } from "@watchbill/shared/time";
import { closesLines } from "./closes.ts";
import { blocks, entryLines, type FormatDetail } from "./entry.ts";
import { type Brief, numberOf, Prose } from "./prose.ts";

export interface Layout {
  multiSitting?: boolean;
  /** Given for a terminal, where empty sections are also left out. */
  formatDetail?: FormatDetail;
}

const KINDS = { pin: "pinned by", hold: "on hold for", leo_owned: "kept by", owned: "owned by" } as const;

export function briefLines(sitting: Brief, layout: Layout = {}): string[] {
  const shortfalls = sitting.shortfalls.map(shortfallLine);
  return [
    "# Sitting brief",
    "",
    `generated ${formatTimestamp(sitting.generatedAt)}`,
    "",
    ...briefSections(sitting, layout),
    ...section("Shortfalls", shortfalls, "None: every store read cleanly."),
    "",
    `queues scanned: ${sitting.queuesScanned.map(inline).join(", ") || "none"}`,
  ];
}

/** Everything between the title and the shortfalls. */
export function briefSections(sitting: Brief, { multiSitting, formatDetail }: Layout = {}): string[] {
  const onScreen = formatDetail !== undefined;
  const entries = inGroups(sitting.numbered)
    .flatMap((group) => entryLines(group, sitting, formatDetail))
    .slice(1);
  const standing = sitting.standing.map((item) => standingLine(item, sitting));
  const done = [...sitting.done.map(doneLine), ...sitting.awaitingClose.map(awaitingLine)];
  const docket = docketReason(sitting.numbered, multiSitting);
  const unlessOnScreen = (text: string): string | undefined => (onScreen ? undefined : text);
  return [
    ...section("Decisions needed", entries, "No decisions needed."),
    ...section("Standing / no action", standing, unlessOnScreen("Nothing standing.")),
    ...section("Answered, not yet done", sitting.undone.map(undoneLine)),
    ...section("Done", done, unlessOnScreen("Nothing done yet.")),
    ...(docket === null || onScreen ? [] : ["", `docket page recommended: ${docket}`]),
    ...closesLines(sitting),
  ].slice(1);
}

function inGroups(items: readonly Item[]): [Item, ...Item[]][] {
  const byNumber = new Map(items.map((item) => [item.number, item]));
  return items
    .filter(({ number, sameAs: [first = Infinity] }) => number < first)
    .map((item) => [item, ...item.sameAs.flatMap((number) => byNumber.get(number) ?? [])]);
}

/** A section with no lines says `whenEmpty`, or without that is left out. */
export function section(title: string, lines: readonly string[], whenEmpty?: string): string[] {
  if (lines.length > 0) return blocks([`## ${title}`], lines);
  return whenEmpty === undefined ? [] : blocks([`## ${title}`], [whenEmpty]);
}

function standingLine(item: StandingItem, sitting: Brief): string {
  const prose = new Prose(item, sitting);
  const { standing, release } = item.hold;
  const name = item.key[0] === "esc" ? prose.name() : `${prose.name()} (${prose.title()})`;
  const claim = `${KINDS[standing.kind]} ${prose.inline(standing.owner)}: ${prose.inline(standing.evidence)}`;
  const measured = release === null ? "" : `; now ${inline(release.observed)}, still held`;
  return `- **${numberOf(item, sitting)}.** ${name} — ${claim}. Until ${prose.inline(describeRelease(standing))}${measured}`;
}

function undoneLine({ number, id, project, question, resolution, asker }: UndoneAnswer): string {
  const answer = `${id} (${ellipsize(question, 160)}) — ${ellipsize(resolutionInOneLine(resolution), 300)}`;
  const state = `${project} · not collected by ${asker.description}`;
  return `- ${number === null ? "" : `**${number}.** `}${inline(`${answer} · ${state}`)}`;
}

function doneLine({ number, key, id, title, answer }: DoneItem): string {
  const name = `${key[0] === "esc" ? "" : `${key[0]} `}${id}${title && ` (${title})`}`;
  return `- **${number}.** ${inline(name)} — ${inline(resolutionInOneLine(answer)) || "no longer open"}`;
}

function awaitingLine({ decisionId, escalationId, status, project, queueDir }: AwaitingClose): string {
  const reap = `decision-registry reap-decisions --project ${shellQuote(project)} --escalations-dir ${shellQuote(queueDir)}`;
  return `- ${inline(`decision ${decisionId} is awaiting close: ${escalationId} is ${status}. Run \`${reap}\``)}`;
}

export function shortfallLine({ source, path, reason }: Shortfall): string {
  return `- ${source}: ${inline(namingPath(path, reason))}`;
}
