import {
  addExclusions,
  defaultExcludeFile,
  type Escalation,
  isPending,
  locateQueue,
  type Queue,
  type QueueOptions,
  readEscalation,
  stampTriage,
} from "@watchbill/escalations";
import { type Outcome, report, textOrStdin, warn } from "@watchbill/shared/cli";
import { codeOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { callerRecordSlug } from "@watchbill/shared/session/links";
import { oneLine } from "@watchbill/shared/text";
import { parkNote, refreshed } from "../parking.ts";
import { recordQuestion } from "../question.ts";
import { reopenCommand } from "../refiling.ts";
import { normalQueue } from "../registry.ts";
import { readDecision, updateDecision } from "../store.ts";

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
  const queue = await locateQueue(flags);
  const escalation = readPending(queue, id);

  const path = await file(queue, { ...escalation, id }, { ...flags, text });
  const decision = readBack(path, queue, id);

  const excludeFiles = flags.excludeFile
    ? [canonicalPath(flags.excludeFile)]
    : [defaultExcludeFile(queue), defaultExcludeFile(queue, escalation.level)];
  for (const excludeFile of excludeFiles) await addExclusions(excludeFile, [id]);
  const stamped = await stamp(queue, id, decision.id, flags);

  const parked = {
    decision_id: decision.id,
    escalation_id: id,
    queue_dir: queue.dir,
    exclude_files: excludeFiles,
    stamped,
  };
  return {
    output: report(parked, ({ colour }) => `Parked ${oneLine(id)} as ${colour.bold(oneLine(decision.id))}.`),
  };
}

function readPending(queue: Queue, id: string): Escalation {
  const escalation = readEscalation(queue, id);
  if (escalation === undefined) {
    throw new WatchbillError("not_found", `there is no escalation ${id} in ${queue.dir}`, {
      hint: "`escalation-queue list` shows the pending ones.",
    });
  }
  if (isPending(escalation)) return escalation;
  throw new WatchbillError("not_pending", `${id} is ${escalation.status}, so there is nothing to park`);
}

/** Returns the path of the escalation's decision. */
async function file(queue: Queue, escalation: Escalation, flags: Flags): Promise<string> {
  const question = {
    project: flags.project ?? queue.project ?? "",
    text: flags.text ?? escalation.summary,
    escalationsDir: queue.dir,
    escalationId: escalation.id,
    taskId: escalation.task_id,
    severity: escalation.severity,
    options: escalation.options.length > 0 ? escalation.options : undefined,
    sessionId: flags.sessionId,
    recordSlug: await callerRecordSlug(),
  };
  const { path, warnings } = await recordQuestion(question, Date.now());
  for (const warning of warnings) warn(warning);
  await updateDecision(path, (current) => refreshed(current, escalation, flags.text));
  return path;
}

/** The decision as a later reader will find it. Only an open one about this escalation will do. */
function readBack(path: string, queue: Queue, id: string): Decision {
  const decision = readDecision(path);
  if (decision?.escalation_id !== id || normalQueue(decision.escalations_dir) !== queue.dir) {
    throw new WatchbillError("not_on_record", `${path} does not hold the decision for ${id}`, {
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

async function stamp(queue: Queue, id: string, decisionId: string, flags: Flags): Promise<boolean> {
  let note: string | undefined;
  try {
    await stampTriage(queue, id, (current) => {
      note = parkNote(current, decisionId, flags.note);
      return note === undefined ? undefined : { triaged_by: flags.sessionId, triage_note: note };
    });
  } catch (error) {
    // It has just been closed, and the next reap will close its decision.
    if (codeOf(error) !== "not_pending") throw error;
  }
  return note !== undefined;
}
