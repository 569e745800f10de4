import { addExclusions, excludeList } from "@watchbill/escalations/exclusions";
import { stampTriage } from "@watchbill/escalations/operations/annotate";
import { type Outcome, report, textOrStdin } from "@watchbill/shared/cli";
import { codeOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { oneLine } from "@watchbill/shared/text";
import { type Context, openContext, type Queue, type QueueOptions } from "@watchbill/storage";
import { ensureOpenDecision, type Parking } from "../open-decision.ts";
import { parkNote } from "../parking.ts";

interface Flags extends QueueOptions, Parking {
  note?: string;
  excludeFile?: string;
}

export async function run(flags: Flags, id: string): Promise<Outcome> {
  const text = await textOrStdin(flags.text);
  if (text?.trim() === "")
    throw new UsageError("--text is blank", "Leave it out to use the escalation's summary.");
  const context = await openContext();
  const queue = await context.storage.queues.locate(flags);
  const escalation = await readPending(queue, id);

  const decision = await ensureOpenDecision(context, queue, { ...escalation, id }, { ...flags, text });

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
