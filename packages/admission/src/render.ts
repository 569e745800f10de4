// What a person at a terminal sees.
import type { Terminal } from "@watchbill/shared/cli";
import { oneLine } from "@watchbill/shared/text";
import type { Skip } from "./assess.ts";
import type { Ruling } from "./duties.ts";
import type { FailedTake } from "./hand-over.ts";
import { type Slots, whyNoSlot } from "./state.ts";
import type { Takes } from "./take.ts";
import type { ToolCall } from "./tracker.ts";
import type { Turn } from "./turn.ts";
import type { Candidate, Walk } from "./walk.ts";

type Line = readonly [key: string, result: string, detail: string];

const ENDINGS: Readonly<Record<Walk["stopped"], string>> = {
  "no-slot": "No slot is free, so the backlog was not read.",
  paused: "The project is paused, so the backlog was not read.",
  "scope-none": "The scope allows nothing to be taken.",
  enough: "",
  exhausted: "There are no more issues in todo.",
  failed: "The walk stopped early.",
};

const skipLine = ({ key, row, evidence }: Skip): Line => [key, `skipped: ${row}`, evidence];
const failureLine = ({ key, left, error }: FailedTake): Line => [key, `failed, left ${left}`, error];
const rulingLine = ({ key = "", action, reason }: Ruling): Line => [key, action, reason];

function candidateLine({ key, title, judge }: Candidate): Line {
  return [key, judge.length > 0 ? `judge: ${judge.map(({ row }) => row).join(", ")}` : "ready", title];
}

function screen(
  { project, slots }: { project: string; slots: Slots },
  lines: readonly Line[],
  ending: string,
  { colour, table }: Terminal,
): string {
  const heading = colour.bold(
    `${oneLine(project)}: ${slots.paused ? whyNoSlot(slots) : `${slots.free} of ${slots.cap} slots were free`}`,
  );
  const rows = lines.map(([key, result, detail]) => {
    const paint = /^(failed|unreadable)/.test(result) ? colour.red : colour.green;
    return [key, { text: result, colour: /^(skipped|none)/.test(result) ? colour.dim : paint }, detail];
  });
  return [heading, rows.length > 0 && table(["Issue", "Result", "Detail"], rows), ending]
    .filter(Boolean)
    .join("\n");
}

function walkLines({ taken, candidates, skipped, failed }: Walk): Line[] {
  return [
    ...taken.map(({ key, title }): Line => [key, "taken", title]),
    ...candidates.map(candidateLine),
    ...skipped.map(skipLine),
    ...failed.map(failureLine),
  ];
}

export function renderWalk(walk: Walk, terminal: Terminal): string {
  return screen(walk, walkLines(walk), ENDINGS[walk.stopped], terminal);
}

export function renderTakes(takes: Takes, terminal: Terminal): string {
  const lines = [
    ...takes.taken.map((key): Line => [key, "taken", ""]),
    ...takes.already_taken.map((key): Line => [key, "already taken", ""]),
    ...takes.skipped.map(skipLine),
    ...takes.failed.map(failureLine),
    ...takes.not_tried.map((key): Line => [key, "skipped", "it came after a failure"]),
  ];
  return screen(takes, lines, "", terminal);
}

export function renderTurn(
  turn: Turn & { walk?: Walk },
  rulings: readonly Ruling[],
  terminal: Terminal,
): string {
  const lines = [
    ...[...rulings, ...turn.lapsed_claims, ...turn.unreadable].map(rulingLine),
    ...(turn.walk ? walkLines(turn.walk) : []),
    ...turn.open_capabilities.map(({ name, detail }): Line => ["", `open: ${name}`, detail ?? ""]),
  ];
  return screen(turn, lines, turn.report_due ? "Today's report is due." : "", terminal);
}

export function renderCall({ tool, arguments: { op, issue, status } }: ToolCall): string {
  return oneLine(`${tool}({ op: "${op}", issue: ${JSON.stringify(issue)}, status: "${status}" })`);
}
