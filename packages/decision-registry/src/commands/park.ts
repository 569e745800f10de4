import { addExclusions, excludeList } from "@watchbill/escalations/exclusions";
import { stampTriage } from "@watchbill/escalations/operations/annotate";
import { type Outcome, report, textOrStdin, warn } from "@watchbill/shared/cli";
import { codeOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { callerRecordSlug } from "@watchbill/shared/session/links";
import { oneLine } from "@watchbill/shared/text";
import type { Context, Queue, QueueOptions } from "@watchbill/storage";
import { updateDecision } from "../edit.ts";
import { parkNote, refreshed } from "../parking.ts";
import { recordQuestions } from "../question.ts";
import { reopenCommand } from "../refiling.ts";
import type { Registry } from "../registry.ts";
import { open } from "./conventions.ts";

interface Flags extends QueueOptions {
  project?: string;
  text?: string;
  note?: string;
  sessionId?: string;
  excludeFile?: string;
}

export async function run(flags: Flags, id: string): Promise<Outcome> {
  const text = await textOrStdin(flags.text);
  if (text?.trim() === "")
    throw new UsageError("--text is blank", "Leave it out to use the escalation's summary.");
  const { context, registry } = await open();
  const queue = await context.storage.queues.locate(flags);
  const escalation = await readPending(queue, id);

  const key = await file(registry, queue, { ...escalation, id }, { ...flags, text });
  const decision = await readBack(registry, key, queue, id);

  const lists = flags.excludeFile
    ? [context.storage.textAt(flags.excludeFile)]
    : [excludeList(queue), excludeList(queue, escalation.level)];
  for (const list of lists) await addExclusions(list, [id]);
  const stamped = await stamp(context, queue, id, decision.id, flags);

  const parked = {
    decision_id: decision.id,
    escalation_id: id,
    queue_dir: queue.id,
    exclude_files: lists.map(({ location }) => location),
    stamped,
  };
  return {
    output: report(parked, ({ colour }) => `Parked ${oneLine(id)} as ${colour.bold(oneLine(decision.id))}.`),
  };
}

async function readPending(queue: Queue, id: string): Promise<Escalation> {
  const escalation = await queue.get(id);
  if (escalation === undefined) {
    throw new WatchbillError("not_found", `there is no escalation ${id} in ${queue.id}`, {
      hint: "`escalation-queue list` shows the pending ones.",
    });
  }
  if (isPending(escalation)) return escalation;
  throw new WatchbillError("not_pending", `${id} is ${escalation.status}, so there is nothing to park`);
}

/** Returns the key of the escalation's decision. */
async function file(registry: Registry, queue: Queue, escalation: Escalation, flags: Flags): Promise<string> {
  const question = {
    project: flags.project ?? queue.project ?? "",
    text: flags.text ?? escalation.summary,
    escalationsDir: queue.id,
    escalationId: escalation.id,
    taskId: escalation.task_id,
    severity: escalation.severity,
    options: escalation.options.length > 0 ? escalation.options : undefined,
    sessionId: flags.sessionId,
    recordSlug: await callerRecordSlug(),
  };
  const [filed] = await recordQuestions(registry, [question]);
  if (filed?.status !== "fulfilled") throw filed?.reason;
  const { key, warnings } = filed.value;
  for (const warning of warnings) warn(warning);
  await updateDecision(registry, key, (current) => refreshed(current, escalation, flags.text));
  return key;
}

/** The decision as a later reader will find it. Only an open one about this escalation will do. */
async function readBack(
  { decisions, spell }: Registry,
  key: string,
  queue: Queue,
  id: string,
): Promise<Decision> {
  const decision = await decisions.get(key);
  if (decision?.escalation_id !== id || spell.queue(decision.escalations_dir) !== queue.id) {
    throw new WatchbillError("not_on_record", `${key} is not the decision for ${id}`, {
      hint: "Another process may have replaced it. Nothing was excluded; park it again.",
    });
  }
  if (decision.state === "open") return decision;
  throw new WatchbillError(
    "decision_closed",
    `${id} is pending, but its decision ${decision.id} is ${decision.state}`,
    {
      hint: `Act on that ruling and resolve ${id}, or ask again with: ${reopenCommand(decision)}`,
    },
  );
}

async function stamp(
  context: Context,
  queue: Queue,
  id: string,
  decisionId: string,
  flags: Flags,
): Promise<boolean> {
  let note: string | undefined;
  try {
    await stampTriage(context, queue, id, (current) => {
      note = parkNote(current, decisionId, flags.note);
      return note === undefined ? undefined : { triaged_by: flags.sessionId, triage_note: note };
    });
  } catch (error) {
    // It has just been closed, and the next reap will close its decision.
    if (codeOf(error) !== "not_pending") throw error;
  }
  return note !== undefined;
}
