// A ruling on one cluster closes its members, but never a twin cluster over the same members.

import { isWithdrawn } from "@watchbill/escalations/rules/withdrawal";
import { keepsSurvivorOpen } from "@watchbill/shared/keep-open";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { firstCodePoints, oneLine } from "@watchbill/shared/text";

const EXCERPT_LENGTH = 140;

export interface ClosedMember {
  id: string;
  status: string;
  kind: "RULED" | "DEDUP-MARKER";
  /** `l2-cascade:<id>` names the record that holds the ruling. */
  resolved_by: string | null;
  excerpt: string;
}

export interface Chain {
  id: string;
  category: string;
  task_id: string;
  severity: string;
  /** Why the question must stay open however its members were ruled. */
  pin: string | null;
  members: ClosedMember[];
}

export interface QueueChains {
  queue_dir: string;
  /** Pending level-2 records that have members. */
  clusters: number;
  chains: Chain[];
}

export function isCluster({ level, members }: Escalation): boolean {
  return level === 2 && members.length > 0;
}

export function closedMembers(cluster: Escalation, records: ReadonlyMap<string, Escalation>): ClosedMember[] {
  return [...new Set(cluster.members)].flatMap((id): ClosedMember[] => {
    const member = records.get(id);
    if (member === undefined || !isClosed(member) || isWithdrawn(member)) return [];
    const text = oneLine(member.resolution ?? "");
    const kind = keepsSurvivorOpen(text) ? "DEDUP-MARKER" : "RULED";
    const { status, resolved_by } = member;
    return [{ id, status, kind, resolved_by, excerpt: firstCodePoints(text, EXCERPT_LENGTH) }];
  });
}

export function chainLines(queues: readonly QueueChains[]): string[] {
  const total = queues.reduce((sum, { chains }) => sum + chains.length, 0);
  return [
    ...queues.flatMap(({ queue_dir: dir, clusters, chains }) => [
      `== ${oneLine(dir)}: ${clusters} pending L2s with members, ${chains.length} with terminal members`,
      ...chains.flatMap(linesOf),
    ]),
    `== total: ${total} pending L2(s) with terminal members across ${queues.length} queue(s)`,
    "== REPORT-ONLY: nothing was closed. A record with no PIN mark may still be relied on, so read it first.",
  ];
}

function linesOf({ id, category, task_id: task, severity, pin, members }: Chain): string[] {
  const fields = [`${id}.json`, `category=${category}`, `task=${task}`, `severity=${severity}`];
  if (pin !== null) fields.push(`[PIN] ${pin}`);
  return [
    `  ${fields.map(oneLine).join("  ")}`,
    ...members.map(
      ({ id, status, kind, excerpt }) => `     member ${oneLine(id)} status=${status} [${kind}] ${excerpt}`,
    ),
  ];
}
