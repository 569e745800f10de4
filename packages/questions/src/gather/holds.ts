// Finds out whether someone else is dealing with a question, so that no person need answer it.
import { codeOf, messageOf } from "@watchbill/shared/errors";
import { pinOf } from "@watchbill/shared/keep-open";
import type { LedgerEntry, Ruling } from "@watchbill/shared/schemas/ledger";
import { scanSessions, sessionsFolder } from "@watchbill/shared/session/scan";
import { DEFAULT_TAG, openTasksDbIfPresent, tasksDbPath } from "@watchbill/shared/tasks-db";
import type { Context } from "@watchbill/storage";
import { endsInRuling, holdsRuling } from "../answers/amendments.ts";
import { isUnapplied } from "../ledger/numbering.ts";
import type { Hold, NumberedQuestion, Probe, Question, Sources } from "../model.ts";
import { type Evidence, probeOwnership, type Unavailable } from "../rules/ownership.ts";
import { isInForce, measureRelease } from "../rules/standing.ts";
import { hasSessionEnded, SPAWNED_SESSIONS } from "../spawned.ts";
import { indexHandover, indexSessions, indexTasks } from "./evidence.ts";
import { findHandover } from "./handover.ts";
import type { Gathered } from "./model.ts";

type Claim = Omit<Hold, "release">;

/**
 * The open questions among `entries`, in their order. With `explain`, each also says what every probe saw,
 * even where that could hold nothing.
 */
export async function withHolds(
  context: Context,
  sources: Sources,
  gathered: Gathered,
  entries: readonly LedgerEntry[],
  { explain = false }: { explain?: boolean } = {},
): Promise<NumberedQuestion[]> {
  const evidence = new EvidenceReader(context, sources, gathered);
  // A caller that names a source of probes or preparations wants to hear of them.
  const namesSources = [sources.sessionsRoot, sources.handover, sources.preparation].some(Boolean);
  const { records: spawned } = await context.storage.table(SPAWNED_SESSIONS).list();
  const running = spawned.flatMap(({ value }) => (hasSessionEnded(value, gathered.now) ? [] : value));

  const withHold = async (question: Question, entry: LedgerEntry): Promise<NumberedQuestion> => {
    const { number } = entry;
    const answer = isUnapplied(entry) && entry.answer?.kind !== "carve_out" ? entry.answer : undefined;
    if (question.prompt) return { ...question, number, answer, probes: [], hold: undefined, plain: true };
    const { queueDir, escalationId, taskId, project, filedAt, reconciliation } = question;
    const index = gathered.queues.get(queueDir ?? "");
    const tasks = await evidence.tasks(question.projectRoot);
    const handover = explain ? await evidence.handover(question) : undefined;
    const sessions = evidence.sessions();
    const session = running.find(({ queue, id }) => queue === queueDir && id === escalationId)?.name;
    const subject = { escalationId: escalationId ?? "", taskId: taskId ?? "", project, filedAt, session };
    const mayBeOwned = session !== undefined || "byId" in tasks || "byEscalation" in sessions;
    const probes = explain || mayBeOwned ? probeOwnership(subject, { sessions, tasks, handover }) : [];

    const holds: Hold[] = [];
    for (const { source, standing } of claimsOn(question, entry, answer, probes)) {
      if ("escalation_closed" in standing.release) await index?.fetch([standing.release.escalation_closed]);
      const statuses = {
        task: (id: string) => ("byId" in tasks ? tasks.byId.get(id)?.status : undefined),
        escalation: (id: string) => index?.find(id)?.status,
      };
      holds.push({ source, standing, release: measureRelease(standing, statuses, gathered.now) });
    }
    // One that has just been released is kept, to tell the reader.
    const hold = holds.find(isInForce) ?? holds[0];
    const hasTaskTools = reconciliation || index?.queue.orchestrated || !("absent" in tasks && tasks.absent);
    // In place, since copying a thousand objects of this size is slow.
    return Object.assign(question, { number, answer, probes, hold, plain: !namesSources && !hasTaskTools });
  };

  return Promise.all(
    entries.flatMap((entry) => {
      const question = gathered.questions.get(entry.number);
      return question ? withHold(question, entry) : [];
    }),
  );
}

/** Everything that may hold a question, in order of precedence. */
function claimsOn(
  { record, preparation, reconciliation, decisionId }: Question,
  entry: LedgerEntry,
  answer: Ruling | undefined,
  probes: readonly Probe[],
): Claim[] {
  const claims: Claim[] = [];
  if (entry.standing) claims.push({ source: "ledger", standing: entry.standing });
  if (preparation?.standing) claims.push({ source: "preparation", standing: preparation.standing });
  const pin = record && pinOf(record);
  if (pin) {
    const release = { manual: "its owner spends the pin" };
    claims.push({ source: "pin", standing: { kind: "pin", ...pin, release } });
  }
  // An open decision beside a ruling means that the question was put again, unless we have yet to close it.
  const isRuled = reconciliation && record !== undefined && endsInRuling(record);
  if (isRuled && (decisionId === null || (answer !== undefined && holdsRuling(record, answer)))) {
    const [owner, release] = ["the reconciliation watcher", { escalation_closed: record.id }];
    const evidence = "answered; the ruling is on the record as an amendment";
    claims.push({ source: "ownership", standing: { kind: "owned", owner, release, evidence } });
  }
  for (const { result, owner = "", ownerTask, evidence } of probes) {
    if (result !== "owns") continue;
    const release = ownerTask
      ? { task_status_is: { task_id: ownerTask, statuses: ["cancelled", "done"] } }
      : { manual: `${owner} closes the record or hands it back` };
    claims.push({ source: "ownership", standing: { kind: "owned", owner, release, evidence } });
  }
  return claims;
}

const absent = (what: string): Unavailable => ({ unavailable: `there is no ${what}`, absent: true });

/** Reads each source once, and only when a question needs it. One that fails becomes a shortfall. */
class EvidenceReader {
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
      return indexSessions(sessions, this.#gathered.registry.spell.project);
    } catch (error) {
      return codeOf(error) === "ENOENT" ? absent(folder) : this.#broken("session_registry", folder, error);
    }
  }

  async #readTasks(projectRoot: string | null): Promise<Evidence["tasks"]> {
    if (projectRoot === null) return absent("known checkout of the project");
    try {
      const tasks = (await openTasksDbIfPresent(projectRoot))?.list(DEFAULT_TAG);
      return tasks ? indexTasks(tasks) : absent(tasksDbPath(projectRoot));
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
      return text === undefined ? absent(named ?? "handover") : indexHandover(text);
    } catch (error) {
      return this.#broken("handover", named ?? queueDir ?? projectRoot ?? "", error);
    }
  }
}
