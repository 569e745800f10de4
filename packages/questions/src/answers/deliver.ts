// Gets a ruling to its escalation. Each step first looks whether an earlier run has taken it.
import {
  amendEscalation,
  carriesRuling,
  defaultExcludeFile,
  type Escalation,
  isPending,
  type Queue,
  type Ruling as QueueRuling,
  readEscalation,
  removeExclusions,
  resolveEscalation,
  stampTriage,
} from "@watchbill/escalations";
import { codeOf, WatchbillError } from "@watchbill/shared/errors";
import { pinOf } from "@watchbill/shared/keep-open";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import { holdsRuling, missingParts } from "./amendments.ts";
import { appendMarkers } from "./markers.ts";
import { resolutionOf, resolverOf } from "./wording.ts";

const ROLE = "sitting-preparer";
const WATCHED_LEVELS = [undefined, 0, 1, 2];

function closeOf(id: string, ruling: Ruling): QueueRuling {
  return {
    escalation_id: id,
    resolution: resolutionOf(ruling),
    action: ruling.action ?? "resume",
    resolved_by: resolverOf(ruling),
    resolution_turns: ruling.turns,
    resolution_class: "actionable",
    ruled_by_human: true,
  };
}

export function isDelivered(record: Escalation, ruling: Ruling): boolean {
  return holdsRuling(record, ruling) || carriesRuling(record, closeOf(record.id, ruling));
}

/** False if an earlier run had done it. Throws `closed_elsewhere`, a refusal, or what stopped a write. */
export async function deliver(queue: Queue, record: Escalation, ruling: Ruling): Promise<boolean> {
  try {
    if (isPending(record) && !isDelivered(record, ruling)) {
      refusePin(record);
      await stamp(queue, record.id, ruling);
    }
    return await (queue.kind === "reconciliation" ? amend : close)(queue, record, ruling);
  } catch (error) {
    const current = codeOf(error) === "not_pending" ? readEscalation(queue, record.id) : undefined;
    if (current === undefined || isPending(current)) throw error;
    // A server that timed out on an earlier run may have taken the ruling only now.
    if (isDelivered(current, ruling)) return deliver(queue, current, ruling);
    throw closedElsewhere(current);
  }
}

// A close is refused by the queue, but a park or an amendment would not be.
function refusePin(record: Escalation): void {
  const pin = pinOf(record);
  if (pin)
    throw new WatchbillError(
      "declared_pin_refused",
      `${record.id} is pinned by ${pin.owner}: ${pin.evidence}`,
    );
}

async function stamp(queue: Queue, id: string, { markers }: Ruling): Promise<void> {
  if (markers.length === 0) return;
  await stampTriage(queue, id, ({ triage_note: old, triaged_by }) => {
    const triage_note = appendMarkers(old, markers);
    return triage_note === old ? undefined : { triage_note, triaged_by: triaged_by ?? ROLE };
  });
}

async function close(queue: Queue, record: Escalation, ruling: Ruling): Promise<boolean> {
  const request = closeOf(record.id, ruling);
  // Closing our own files again finishes a cascade that was cut short. A server is asked only once.
  const isSettled = queue.orchestrated && (!isPending(record) || isDelivered(record, ruling));
  const after = isSettled
    ? { ...record, applied: false }
    : await resolveEscalation(queue, request, { census: false });
  if (after.applied || carriesRuling(after, request)) return after.applied;
  if (!isPending(after)) throw closedElsewhere(after);
  throw new WatchbillError("already_parked", `${record.id} is parked already: ${after.resolution}`);
}

async function amend(queue: Queue, record: Escalation, ruling: Ruling): Promise<boolean> {
  const parts = missingParts(record, ruling);
  for (const part of parts) await amendEscalation(queue, record.id, { ...part, agent_role: ROLE });
  return parts.length > 0;
}

/** Lets the queue's watcher see the record again. Returns whether it had been excluded. */
export async function wakeWatcher(queue: Queue, id: string): Promise<boolean> {
  let lifted = false;
  for (const level of WATCHED_LEVELS) {
    if (await removeExclusions(defaultExcludeFile(queue, level), [id])) lifted = true;
  }
  return lifted;
}

function closedElsewhere({ id, status, resolved_by, resolution }: Escalation): WatchbillError {
  const by = resolved_by ?? "someone else";
  return new WatchbillError(
    "closed_elsewhere",
    `${id} was already ${status} by ${by}: ${resolution ?? "no text"}`,
  );
}
