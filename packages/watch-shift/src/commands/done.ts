import { markCollected } from "@watchbill/escalations/asking/collect";
import { askerStatuses } from "@watchbill/escalations/asking/sessions";
import { checkApplied, resolveEscalation } from "@watchbill/escalations/operations/resolve";
import { rulingText } from "@watchbill/questions/answers/amendments";
import { jsonLine, type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { UsageError, WatchbillError } from "@watchbill/shared/errors";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { backingOffOnFailure, markHandled } from "../shift/progress.ts";
import { markParked, withVersions } from "../shift/records.ts";
import { openShift, readRecord, readState, type Shift, type ShiftOptions } from "../shift/shift.ts";
import { progressOf } from "../shift/state.ts";

interface Options extends ShiftOptions {
  resolution?: string;
  action?: string;
  resolutionClass?: string;
  grantedFiles?: string[];
}

export async function run(options: Options, id: string): Promise<Outcome> {
  const resolution = await textOrStdin(options.resolution);
  const shift = await openShift(options);
  const state = await readState(shift);
  if (state.findings.some((finding) => finding.id === id)) {
    await markHandled(shift, id);
    return { output: jsonLine({ id, done: true }) };
  }
  const record = await readRecord(shift, id);
  const isTaken = (await shift.queue.getAsks([id])).get(id)?.collected?.as === "watcher";
  if (resolution !== undefined && !isTaken) {
    const { offered } = progressOf(state, id);
    return {
      output: jsonLine(
        await backingOffOnFailure(shift, id, () => close(shift, id, offered, { ...options, resolution })),
      ),
    };
  }
  await backingOffOnFailure(shift, id, () => markCarriedOut(shift, record));
  return { output: jsonLine({ id, done: true }) };
}

async function close(
  shift: Shift,
  id: string,
  offered: string | undefined,
  { resolution, action = "resume", resolutionClass, grantedFiles }: Options & { resolution: string },
): Promise<object> {
  const { context, queue, role } = shift;
  const ruling = {
    escalation_id: id,
    resolution,
    action,
    resolved_by: role,
    resolution_class: resolutionClass ?? (action === "close_only" ? "benign" : "actionable"),
    granted_files: grantedFiles,
  };
  const review = async (record: Escalation): Promise<object> => {
    const [current] = await withVersions(queue, [record]);
    if (offered === undefined || offered === current?.version) return {};
    throw new WatchbillError("changed", `${id} has changed since you read it, so nothing was closed`, {
      hint: "Run `watch-shift next` to read it again.",
    });
  };
  const result = await resolveEscalation(context, queue, { ...ruling, review });
  checkApplied(result, ruling);

  // Otherwise the watcher's own ruling would come back to it as an answer to carry out.
  const [asker] = await askerStatuses(context, [...(await queue.getAsks([id])).values()]);
  if (asker?.hasEnded) await markCollected(context, queue, id, { as: "done", by: role });
  const related = result.related_pending?.map((other) => other.id);
  return {
    id,
    done: !isPending(result),
    status: result.status,
    related: related?.length ? related : undefined,
  };
}

async function markCarriedOut(shift: Shift, record: Escalation): Promise<void> {
  const { context, queue, role } = shift;
  const { id } = record;
  if (isPending(record)) {
    // A stalled task's record must stay open after its ruling, until the task has moved.
    if (queue.kind === "reconciliation" && rulingText(record) !== undefined) return markParked(shift, record);
    throw new UsageError(`${id} has no answer yet`, "Give --resolution to close it, or prepare it.");
  }
  await refuseIfAskerRemains(shift, id);
  const { collected } = await markCollected(context, queue, id, { as: "done", by: role });
  if (collected?.as === "asker") {
    throw new WatchbillError(
      "collected",
      `the answer to ${id} went to its asker, and is not yours to carry out`,
    );
  }
}

/** Marking it would tell the asker not to act, and then nobody would. */
async function refuseIfAskerRemains({ context, queue }: Shift, id: string): Promise<void> {
  const ask = (await queue.getAsks([id])).get(id);
  if (ask === undefined || ask.collected !== null || ask.asker.session === null) return;
  const [asker] = await askerStatuses(context, [ask]);
  if (asker?.hasEnded) return;
  throw new WatchbillError(
    "collected",
    `the answer to ${id} waits for its asker, and is not yours to carry out`,
    {
      hint: "Leave it. `next` offers it if that session ends.",
    },
  );
}
