// Dispatch's issues and events, in the terms of the rules.
import { counted } from "@watchbill/shared/text";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Facts, Issue } from "../issue.ts";
import { isAnnouncement } from "../rules/announcement.ts";
import type { Wording } from "../tracker.ts";
import type { DispatchEvent, DispatchIssue } from "./shapes.ts";

const MAX_LABELS = 20;
const DESIGN_EVENTS = new Map([
  ["artifact.version", "a document was revised"],
  ["ask.opened", "an ask was opened"],
]);

export const WORDING: Wording = {
  workers: "Legion",
  assignFrom: "the Assignee field of the issue's header",
  reportTitle: "Legion daily report",
};

/** It keeps the claim as Dispatch gave it, since whether that has lapsed takes another request. */
export interface Row extends Facts {
  claimant?: { kind: string; id: string };
  /** Whether it was read on its own. A list leaves out links and approvals. */
  isWhole?: boolean;
}

export function rowOf(issue: DispatchIssue): Row {
  const labels = issue.labels ?? [];
  const isRouted = issue.route && issue.route_status !== "no_holder";
  return {
    key: issue.key,
    title: issue.title,
    status: issue.status,
    priority: issue.priority ?? null,
    labels,
    assignees: issue.assignee ? [issue.assignee] : [],
    parent: issue.parent || undefined,
    children: issue.children?.length ?? issue.progress?.children?.total ?? 0,
    claimant: issue.claim?.actor,
    openDesign: openDesignIn(issue),
    route: isRouted ? `it is routed to ${issue.route} (${issue.route_status ?? "unknown"})` : undefined,
    links: (issue.external_links ?? [])
      .filter(({ kind, url }) => kind === "github_pr" || /\/pull\/\d/.test(url ?? ""))
      .map(({ url }) => ({ text: url ?? "(no address)" })),
    spec: `Read it with: dispatch doc-read --issue ${issue.key}`,
    labelLimit: labels.length >= MAX_LABELS ? `it has Dispatch's limit of ${MAX_LABELS} labels` : undefined,
  };
}

function openDesignIn({ open_asks, artifacts }: DispatchIssue): string | undefined {
  const asks = Array.isArray(open_asks) ? open_asks.length : (open_asks ?? 0);
  if (asks > 0) return `it has ${counted(asks, "open ask")}`;
  const isAwaiting = artifacts?.some(({ primary, approval }) => primary && approval?.state === "awaiting");
  return isAwaiting ? "its spec awaits approval" : undefined;
}

export function historyOf(events: readonly DispatchEvent[], project: string): Omit<Facts, keyof Issue> {
  const written = events.filter(({ type }) => type === "comment.created" || type === "message.created");
  const announced = written.find((event) => isAnnouncement(bodyOf(event), WORDING));
  const design = events.findLast(({ type }) => DESIGN_EVENTS.has(type));
  const byDaemon = events.findLast(
    (event) =>
      event.actor?.id === `legion-daemon:${project}` &&
      (event.type === "issue.closed" || mayChange(event, "status")),
  );
  const taken =
    announced && wasUndone(announced, events) ? `it was taken on ${announced.created_at}` : undefined;
  return {
    remarks: written
      .filter((event) => event !== announced)
      .map((event) => ({ author: event.actor?.id ?? "", at: event.created_at, text: bodyOf(event) })),
    announced: announced !== undefined,
    earlierRun: byDaemon ? `the daemon set its status on ${byDaemon.created_at}` : taken,
    designChange: design && {
      what: DESIGN_EVENTS.get(design.type) ?? design.type,
      at: parseTimestamp(design.created_at) ?? Number.POSITIVE_INFINITY,
    },
  };
}

/**
 * Whether a take added its label and lost it again, rather than being cut short. Events do not say which
 * label changed, so this goes by who changed one: the announcing session, which may have labelled first,
 * or a later session that finished the take. The removal is any change after that.
 */
function wasUndone(announced: DispatchEvent, events: readonly DispatchEvent[]): boolean {
  return events
    .filter((event) => mayChange(event, "labels"))
    .slice(0, -1)
    .some(
      ({ actor, seq }) =>
        actor?.id === announced.actor?.id || (seq > announced.seq && actor?.kind !== "user"),
    );
}

/** Older servers do not say which fields an update changed. */
function mayChange({ type, payload }: DispatchEvent, field: string): boolean {
  return type === "issue.updated" && (!Array.isArray(payload?.changed) || payload.changed.includes(field));
}

function bodyOf({ payload }: DispatchEvent): string {
  return typeof payload?.body === "string" ? payload.body : "";
}

/** The last message before the issue was closed. */
export function closingMessage(events: readonly DispatchEvent[]): string | undefined {
  const closed = events.findLast(({ type }) => type === "issue.closed")?.seq ?? Number.POSITIVE_INFINITY;
  const message = events.findLast(({ type, seq }) => type === "message.created" && seq < closed);
  return message && bodyOf(message);
}
