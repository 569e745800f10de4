import { counted, ellipsize, oneLine } from "@watchbill/shared/text";
import type { Issue } from "../issue.ts";
import { pullRequestPath } from "../rules/pull-requests.ts";
import type { Capability, Slots } from "../state.ts";
import type { Closure } from "../tracker.ts";

/** In UTF-16 units, as Dispatch counts. */
const MAX_REPORT_LENGTH = 2000;

export interface Running {
  issue: Pick<Issue, "key" | "title" | "priority">;
  /** Such as its phase. */
  standing: string;
}

export interface WalkSummary {
  taken: readonly Pick<Issue, "key" | "title">[];
  candidates: readonly unknown[];
  skipped: readonly { row: string }[];
}

export interface Day {
  day: string;
  closed: readonly Closure[];
  running: readonly Running[];
  waiting: readonly Running[];
  slots: Slots;
  walk: WalkSummary | undefined;
  openCapabilities: readonly Capability[];
}

/** The heading holds the count, so it is true however few items fit. */
interface Section {
  heading: string;
  items: readonly string[];
}

const TITLE = "Daily report for";

export function isReport(text: string): boolean {
  return text.startsWith(TITLE);
}

export function composeReport({ day, closed, running, waiting, slots, walk, openCapabilities }: Day): string {
  const ended = byPriority(closed);
  const finished = ended.filter(({ merged }) => merged.length > 0).map(finishedItem);
  const unchanged = ended
    .filter(({ merged }) => merged.length === 0)
    .map(({ issue, reason }) => `${name(issue)}: ${quote(reason ?? "no reason was given", 160)}`);
  const standings = (list: readonly Running[]): string[] =>
    byPriority(list).map(({ issue, standing }) => `${name(issue)}: ${quote(standing, 100)}`);
  return fit([
    { heading: `${TITLE} ${day}`, items: [] },
    ...section("Finished", finished, "Nothing was finished since the last report."),
    ...section("Closed without a change", unchanged),
    ...section("Running", standings(running), "Nothing is running."),
    ...section("Waiting for a slot", standings(waiting)),
    {
      heading: `${slots.paused ? "The project is paused. " : ""}Free slots: ${slots.free} of ${slots.cap}.`,
      items: [],
    },
    ...(walk ? [walkSection(walk)] : []),
    ...section("Open capabilities", openCapabilities.map(capabilityItem)),
  ]);
}

function section(title: string, items: readonly string[], whenEmpty?: string): Section[] {
  if (items.length > 0) return [{ heading: `${title} (${items.length}):`, items }];
  return whenEmpty ? [{ heading: whenEmpty, items }] : [];
}

function finishedItem({ issue, merged }: Closure): string {
  const urls = merged.slice(0, 3).map((url) => (pullRequestPath(url) ? url : quote(url, 120)));
  return `${name(issue)}: ${urls.join(", ")}`;
}

function capabilityItem({ name, detail, configLine }: Capability): string {
  const decision = configLine ? ` To record a decision, write ${quote(configLine, 160)}` : "";
  return `${quote(name, 60)}: ${quote(detail ?? "no detail", 200).replace(/\.?$/, ".")}${decision}`;
}

function walkSection({ taken, candidates, skipped }: WalkSummary): Section {
  const counts = new Map<string, number>();
  for (const { row } of skipped) counts.set(row, (counts.get(row) ?? 0) + 1);
  const rows = ellipsize(Array.from(counts, ([row, count]) => `${quote(row, 20)} ${count}`).join(", "), 400);
  const left = candidates.length > 0 ? `, left ${counted(candidates.length, "candidate")}` : "";
  return {
    heading: `The backlog walk took ${counted(taken.length, "issue")}${left} and skipped ${skipped.length}${rows && ` (${rows})`}.`,
    items: taken.map((issue) => `Took ${name(issue)}`),
  };
}

/** Gives each section one more item in turn, for as long as any still fits. */
function fit(sections: readonly Section[]): string {
  let shown = sections.map(() => 0);
  const write = (counts: readonly number[]): string =>
    sections.map((one, index) => writeSection(one, counts[index] ?? 0)).join("\n\n");
  for (let grew = true; grew; ) {
    grew = false;
    for (const [index, { items }] of sections.entries()) {
      const count = (shown[index] ?? 0) + 1;
      if (count > items.length || write(shown.with(index, count)).length > MAX_REPORT_LENGTH) continue;
      shown = shown.with(index, count);
      grew = true;
    }
  }
  return write(shown);
}

function writeSection({ heading, items }: Section, count: number): string {
  const rest = count < items.length ? [`${items.length - count} not shown`] : [];
  return [heading, ...[...items.slice(0, count), ...rest].map((item) => `- ${item}`)].join("\n");
}

function byPriority<T extends Pick<Running, "issue">>(entries: readonly T[]): T[] {
  return entries.toSorted((left, right) => (left.issue.priority ?? 9) - (right.issue.priority ?? 9));
}

function name({ key, title }: Pick<Issue, "key" | "title">): string {
  return `${quote(key, 160)} ${quote(title, 80)}`.trim();
}

/** Others' text, unable to add structure, markup or a mention. */
function quote(text: string, length: number): string {
  return ellipsize(oneLine(text), length)
    .replace(/[\\`*[\]<~]|(?<!\w)_/g, "\\$&")
    .replace(/(?<![A-Za-z0-9])@/g, "@\u200b");
}
