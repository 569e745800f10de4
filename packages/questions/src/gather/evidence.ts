// Loads what the ownership probes search. Each source is read once, and only if an item needs it.
import { codeOf, messageOf } from "@watchbill/shared/errors";
import { readText } from "@watchbill/shared/files";
import { hasEnded } from "@watchbill/shared/schemas/session";
import { readOutcome, scanSessions, sessionsFolder } from "@watchbill/shared/session/scan";
import { DEFAULT_TAG, openTasksDbIfPresent, tasksDbPath } from "@watchbill/shared/tasks-db";
import { parseTimestamp } from "@watchbill/shared/time";
import { indexBy } from "../keys.ts";
import type { Question, Shortfall } from "../model.ts";
import { citedEscalations, citedTasks, paragraphs } from "../rules/citations.ts";
import { type Evidence, idText, type Unavailable } from "../rules/ownership.ts";
import type { Sources } from "../sources.ts";
import { findHandover } from "./handover-files.ts";

export type Place = Pick<Question, "projectRoot" | "queueDir">;

const absent = (what: string): Unavailable => ({ unavailable: `there is no ${what}`, absent: true });

export class EvidenceReader {
  readonly #sources: Sources;
  readonly #shortfalls: Shortfall[];
  readonly #sessions: Evidence["sessions"];
  readonly #tasks = new Map<string | null, Evidence["tasks"]>();
  readonly #places = new Map<string, Evidence>();

  constructor(sources: Sources, foldProject: (name: string) => string, shortfalls: Shortfall[]) {
    this.#sources = sources;
    this.#shortfalls = shortfalls;
    this.#sessions = this.#readSessions(sources.sessionsRoot ?? sessionsFolder(), foldProject);
  }

  async load(projectRoot: string | null): Promise<void> {
    if (projectRoot !== null && !this.#tasks.has(projectRoot)) {
      this.#tasks.set(projectRoot, await this.#readTasks(projectRoot));
    }
  }

  /** The place's project must have been loaded. */
  at(place: Place): Evidence {
    const key = `${place.projectRoot}\0${place.queueDir}`;
    const evidence = this.#places.get(key) ?? {
      sessions: this.#sessions,
      tasks: this.#tasks.get(place.projectRoot) ?? absent("known checkout of the project"),
      handover: this.#readHandover(place),
    };
    this.#places.set(key, evidence);
    return evidence;
  }

  #broken(source: string, path: string, error: unknown): Unavailable {
    this.#shortfalls.push({ source, path, reason: messageOf(error) });
    return { unavailable: messageOf(error), absent: false };
  }

  #readSessions(folder: string, foldProject: (name: string) => string): Evidence["sessions"] {
    try {
      const { sessions, unreadable } = scanSessions(folder);
      for (const { path, error } of unreadable) this.#broken("session_registry", path, error);
      const facts = sessions.map((session) => ({
        record: session.record,
        slug: session.record.session_slug,
        status: session.record.status,
        project: foldProject(idText(session.record.project)),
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

  async #readTasks(projectRoot: string): Promise<Evidence["tasks"]> {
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

  #readHandover({ projectRoot, queueDir }: Place): Evidence["handover"] {
    let path = this.#sources.handover;
    try {
      path ??= findHandover(projectRoot, queueDir);
      const text = path === undefined ? undefined : readText(path);
      if (text === undefined) return absent(path ?? "handover");
      const cited = (block: string): string[] => [
        ...citedEscalations(block),
        ...citedTasks(block).map((id) => `task ${id}`),
      ];
      return { byCitation: indexBy(paragraphs(text), cited) };
    } catch (error) {
      return this.#broken("handover", path ?? projectRoot ?? "", error);
    }
  }
}

function ids(...values: unknown[]): string[] {
  return values.map(idText).filter((id) => id !== "");
}
