import { ensureOpenDecision, openRegistry, parkLine, writeDecision } from "@watchbill/decision-registry";
import { stampTriage } from "@watchbill/escalations/operations/annotate";
import { waitsForPerson } from "@watchbill/escalations/queue-index";
import { notPending } from "@watchbill/escalations/refusal";
import { wordingOf } from "@watchbill/escalations/wording";
import { recordPreparations } from "@watchbill/questions/preparations";
import { SPAWNED_SESSIONS, spawnKey } from "@watchbill/questions/spawned";
import { jsonLine, type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { isPending } from "@watchbill/shared/schemas/escalation";
import type { ItemKey } from "@watchbill/shared/schemas/preparation";
import { oneLine } from "@watchbill/shared/text";
import { formatDate, formatTimestamp } from "@watchbill/shared/time";
import { type Draft, draftPreparation, type PreparationFlags } from "../shift/preparation.ts";
import { backingOffOnFailure, markHandled } from "../shift/progress.ts";
import { markParked } from "../shift/records.ts";
import { openShift, readRecord, readState, type Shift, type ShiftOptions } from "../shift/shift.ts";
import type { Finding } from "../shift/state.ts";

export async function run(options: ShiftOptions & PreparationFlags, id: string): Promise<Outcome> {
  const flags = { ...options, evidence: (await textOrStdin(options.evidence))?.trim() || undefined };
  const shift = await openShift(options);
  const finding = (await readState(shift)).findings.find((one) => one.id === id);
  const decision = await (finding ? prepareFinding(shift, finding, flags) : prepareRecord(shift, id, flags));
  return { output: jsonLine({ id, prepared: true, decision_id: decision }) };
}

async function prepareRecord(shift: Shift, id: string, flags: PreparationFlags): Promise<string> {
  const { context, queue, role } = shift;
  const record = await readRecord(shift, id);
  if (!isPending(record)) throw notPending(record);
  const draft = draftPreparation(flags, wordingOf({ record }));
  return backingOffOnFailure(shift, id, async () => {
    const decision = await ensureOpenDecision(context, queue, record, { sessionId: role });
    // A person is asked a reconciliation record only through its decision.
    await save(
      shift,
      waitsForPerson(queue, record) ? ["esc", queue.id, id] : ["decision", decision.id],
      draft,
    );
    const note = parkLine(decision.id, flags.evidence && oneLine(flags.evidence));
    await stampTriage(context, queue, id, { triaged_by: role, triage_note: note, append: true });
    await context.storage.table(SPAWNED_SESSIONS).remove(spawnKey(queue.id, id));
    await markParked(shift, record);
    return decision.id;
  });
}

/** A finding has no record, so it becomes a decision of its own. The date keeps a later one apart. */
function prepareFinding(shift: Shift, { id, text }: Finding, flags: PreparationFlags): Promise<string> {
  const { context, queue, role } = shift;
  const draft = draftPreparation(flags, { question: text, options: [] });
  return backingOffOnFailure(shift, id, async () => {
    const filing = {
      id: `${id}-${formatDate(context.now())}`,
      text,
      project: queue.project ?? "",
      escalationsDir: queue.id,
      sessionId: role,
    };
    const { decision } = await writeDecision(openRegistry(context), { ...filing, severity: "blocking" });
    await save(shift, ["decision", decision.id], draft);
    await markHandled(shift, id);
    return decision.id;
  });
}

async function save({ context, queue, role }: Shift, item: ItemKey, draft: Draft | undefined): Promise<void> {
  if (draft === undefined) return;
  const store = context.storage.preparations.locate(queue.projectRoot ?? findProjectRoot());
  await recordPreparations(context, store, [
    { ...draft, item, prepared_at: formatTimestamp(context.now()), prepared_by: role },
  ]);
}
