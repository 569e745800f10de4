import type { Issue } from "../issue.ts";
import type { DesignGate } from "../options.ts";
import type { Tracker, Wording } from "../tracker.ts";

/** Who will be asked. A design approval is promised only where the deployment has that gate. */
export function assigneeSentence({ assignees }: Issue, { assignFrom }: Wording, gate?: DesignGate): string {
  const asks = `questions about this work${gate === "root-issues" ? " and a request for design approval" : ""}`;
  return assignees.length > 0
    ? `Assigned to ${assignees.join(" and ")}: expect ${asks}.`
    : `Unassigned: ${asks} would reach nobody. To receive them, assign yourself in ${assignFrom}.`;
}

const opening = ({ workers }: Wording): string => `${workers} took this issue:`;
const undoing = (label: string): string => `remove the ${label} label too`;

/** The comment that a take posts. Later runs know it by its opening words, so those must not change. */
export function announcement(issue: Issue, { wording, label }: Tracker, gate?: DesignGate): string {
  return [
    `${opening(wording)} of the ready issues that nobody else was working on, it came first by priority.`,
    assigneeSentence(issue, wording, gate),
    `To stop the work, move the issue to backlog. To keep it stopped for good, ${undoing(label)}.`,
    "Removing only the label does not stop work that has begun.",
  ].join(" ");
}

/** Whether the take that it announces was made with this hand-over label. */
export function announcesLabel(text: string, label: string): boolean {
  return text.toLowerCase().includes(undoing(label.toLowerCase()));
}

export function isAnnouncement(text: string, wording: Wording): boolean {
  return text.startsWith(opening(wording));
}
