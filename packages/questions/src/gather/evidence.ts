// Loads what the ownership probes search: other programs' sessions and tasks, and the watcher's handover.
import { codeOf, messageOf } from "@watchbill/shared/errors";
import { hasEnded } from "@watchbill/shared/schemas/session";
import { readOutcome, scanSessions, sessionsFolder } from "@watchbill/shared/session/scan";
import { DEFAULT_TAG, openTasksDbIfPresent, tasksDbPath } from "@watchbill/shared/tasks-db";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { indexBy } from "../keys.ts";
import type { Question, Sources } from "../model.ts";
import { citedEscalations, citedTasks, paragraphs } from "../rules/citations.ts";
import { type Evidence, idText, type Unavailable } from "../rules/ownership.ts";
import type { Gathered } from "./gather.ts";
import { findHandover } from "./handover.ts";

const absent = (what: string): Unavailable => ({ unavailable: `there is no ${what}`, absent: true });

/** Reads each source once, and only when a question needs it. One that fails becomes a shortfall. */
export class EvidenceReader {
  readonly #context: Context;
  readonly #sources: Sources;
  readonly #gathered: Gathered;
  readonly #tasks = new Map<string | null, Promise<Evidence["tasks"]>>();
  readonly #handovers = new Map<string, Promise<Evidence["handover"]>>();
  #sessions: Evidence["sessions"] | undefined;

  constructor(context: Context, sources: Sources, gathered: Gathered) {
    this.#context = context;
    this.#sources = sources;
    this.#gathered = gathered;
  }

  sessions(): Evidence["sessions"] {
    this.#sessions ??= this.#readSessions(this.#sources.sessionsRoot ?? sessionsFolder());
    return this.#sessions;
  }

  tasks(projectRoot: string | null): Promise<Evidence["tasks"]> {
    const tasks = this.#tasks.get(projectRoot) ?? this.#readTasks(projectRoot);
    this.#tasks.set(projectRoot, tasks);
    return tasks;
  }

  handover(question: Question): Promise<Evidence["handover"]> {
    const place = `${question.projectRoot}\0${question.queueDir}`;
    const handover = this.#handovers.get(place) ?? this.#readHandover(question);
    this.#handovers.set(place, handover);
    return handover;
  }

  #broken(source: string, path: string, error: unknown): Unavailable {
    this.#gathered.shortfalls.push({ source, path, reason: messageOf(error) });
    return { unavailable: messageOf(error), absent: false };
  }

  #readSessions(folder: string): Evidence["sessions"] {
    try {
      const { sessions, unreadable } = scanSessions(folder);
      for (const { path, error } of unreadable) this.#broken("session_registry", path, error);
      const facts = sessions.map((session) => ({
        record: session.record,
        slug: session.record.session_slug,
        status: session.record.status,
        project: this.#gathered.registry.spell.project(idText(session.record.project)),
        startedAt: parseTimestamp(session.record.start_ts),
        ended: hasEnded(session.record),
        outcome: (): string | undefined => readOutcome(session),
      }));
      const unblocks = facts.filter(({ record }) => record.role === "unblock");
      return {
        byEscalation: indexBy(facts, ({ record }) => ids(record.escalation_id)),
        unblocksByTask: indexBy(unblocks, ({ record }) => ids(record.task_id)),
      };
    } catch (error) {
      return codeOf(error) === "ENOENT" ? absent(folder) : this.#broken("session_registry", folder, error);
    }
  }

  async #readTasks(projectRoot: string | null): Promise<Evidence["tasks"]> {
    if (projectRoot === null) return absent("known checkout of the project");
    try {
      const tasks = (await openTasksDbIfPresent(projectRoot))?.list(DEFAULT_TAG);
      if (tasks === undefined) return absent(tasksDbPath(projectRoot));
      return {
        byId: new Map(tasks.map((task) => [task.id, task])),
        byOrigin: indexBy(tasks, ({ metadata }) =>
          ids(metadata.x_origin_escalation, metadata.origin_escalation),
        ),
      };
    } catch (error) {
      return this.#broken("tasks_db", tasksDbPath(projectRoot), error);
    }
  }

  async #readHandover({ projectRoot, queueDir }: Question): Promise<Evidence["handover"]> {
    const named = this.#sources.handover;
    try {
      const queue = this.#gathered.queues.get(queueDir ?? "")?.queue;
      const stored = named
        ? this.#context.storage.textAt(named)
        : await findHandover(this.#context, queue, projectRoot);
      const text = await stored?.read();
      if (text === undefined) return absent(named ?? "handover");
      const cited = (block: string): string[] => [
        ...citedEscalations(block),
        ...citedTasks(block).map((id) => `task ${id}`),
      ];
      return { byCitation: indexBy(paragraphs(text), cited) };
    } catch (error) {
      return this.#broken("handover", named ?? queueDir ?? projectRoot ?? "", error);
    }
  }
}

function ids(...values: unknown[]): string[] {
  return values.map(idText).filter((id) => id !== "");
}
