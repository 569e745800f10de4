// Finds out whether someone else is dealing with a question, so that no person need answer it.
import type { LedgerEntry } from "@watchbill/shared/schemas/ledger";
import type { Context } from "@watchbill/storage";
import { endsInRuling, holdsRuling } from "../answers/amendments.ts";
import { isUnapplied } from "../ledger/numbering.ts";
import type { NumberedQuestion, Question, Sources } from "../model.ts";
import { probeOwnership } from "../rules/ownership.ts";
import { findHold, type Statuses } from "../rules/standing.ts";
import { runningSessions, spawnKey } from "../spawned.ts";
import { EvidenceReader } from "./evidence.ts";
import type { Gathered } from "./gather.ts";

/** The open questions among `entries`, in their order. */
export async function withHolds(
  context: Context,
  sources: Sources,
  gathered: Gathered,
  entries: readonly LedgerEntry[],
  { withHandover = false }: { withHandover?: boolean } = {},
): Promise<NumberedQuestion[]> {
  const evidence = new EvidenceReader(context, sources, gathered);
  // A caller that names a source of probes or preparations wants to hear of them.
  const namesSources = [sources.sessionsRoot, sources.handover, sources.preparation].some(Boolean);

  const spawned = await runningSessions(context, gathered.now);

  const withHold = async (question: Question, entry: LedgerEntry): Promise<NumberedQuestion> => {
    const { number } = entry;
    const answer = isUnapplied(entry) && entry.answer?.kind !== "carve_out" ? entry.answer : undefined;
    if (question.prompt) return { ...question, number, answer, probes: [], hold: undefined, plain: true };
    const { record, preparation, project, filedAt, reconciliation } = question;
    const index = gathered.queues.get(question.queueDir ?? "");
    const tasks = await evidence.tasks(question.projectRoot);
    const handover = withHandover ? await evidence.handover(question) : undefined;
    const subject = {
      escalationId: question.escalationId ?? "",
      taskId: question.taskId ?? "",
      project,
      filedAt,
    };
    const session = spawned.get(spawnKey(question.queueDir ?? "", subject.escalationId));
    const probes = probeOwnership(
      { ...subject, session },
      { sessions: evidence.sessions(), tasks, handover },
    );

    const claims = { ledger: entry.standing, preparation: preparation?.standing ?? null };
    for (const release of [claims.ledger?.release, claims.preparation?.release]) {
      if (release && "escalation_closed" in release) await index?.fetch([release.escalation_closed]);
    }
    const statuses: Statuses = {
      task: (id) => ("byId" in tasks ? tasks.byId.get(id)?.status : undefined),
      escalation: (id) => index?.find(id)?.status,
    };
    // An open decision beside a ruling means that the question was put again, unless we have yet to close it.
    const awaitsWatcher =
      reconciliation &&
      record !== undefined &&
      endsInRuling(record) &&
      (question.decisionId === null || (answer !== undefined && holdsRuling(record, answer)));
    const hold = findHold({ record, awaitsWatcher, probes, ...claims }, statuses, gathered.now);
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
