// Indexes what the ownership probes search: other programs' sessions and tasks, and the watcher's handover.
import { indexBy } from "@watchbill/shared/index-by";
import { hasEnded } from "@watchbill/shared/schemas/session";
import { readOutcome, type scanSessions } from "@watchbill/shared/session/scan";
import type { Task } from "@watchbill/shared/tasks-db";
import { parseTimestamp } from "@watchbill/shared/time";
import { citedEscalations, citedTasks, paragraphs } from "../rules/citations.ts";
import { type Handover, idText, type Sessions, type Tasks } from "../rules/ownership.ts";

export function indexSessions(
  sessions: ReturnType<typeof scanSessions>["sessions"],
  spellProject: (name: string) => string,
): Sessions {
  const facts = sessions.map((session) => ({
    record: session.record,
    slug: session.record.session_slug,
    status: session.record.status,
    project: spellProject(idText(session.record.project)),
    startedAt: parseTimestamp(session.record.start_ts),
    ended: hasEnded(session.record),
    outcome: (): string | undefined => readOutcome(session),
  }));
  const unblocks = facts.filter(({ record }) => record.role === "unblock");
  return {
    byEscalation: indexBy(facts, ({ record }) => ids(record.escalation_id)),
    unblocksByTask: indexBy(unblocks, ({ record }) => ids(record.task_id)),
  };
}

export function indexTasks(tasks: readonly Task[]): Tasks {
  return {
    byId: new Map(tasks.map((task) => [task.id, task])),
    byOrigin: indexBy(tasks, ({ metadata }) => ids(metadata.x_origin_escalation, metadata.origin_escalation)),
  };
}

export function indexHandover(text: string): Handover {
  const cited = (block: string): string[] => [
    ...citedEscalations(block),
    ...citedTasks(block).map((id) => `task ${id}`),
  ];
  return { byCitation: indexBy(paragraphs(text), cited) };
}

function ids(...values: unknown[]): string[] {
  return values.map(idText).filter((id) => id !== "");
}
