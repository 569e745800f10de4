import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { CLOSED_STATES, type Decision } from "@watchbill/shared/schemas/decision";
import { formatTimestamp } from "@watchbill/shared/time";
import type { StoredDecision } from "@watchbill/storage";
import { type Registry, updateDecision } from "./registry.ts";

/** A stored id, with the project and queue that the caller takes it to have. Both must match. */
export interface Target {
  id: string;
  project: string;
  escalationsDir: string;
}

export interface Closing extends Target {
  /** `answered` or `dropped`. */
  state: string;
  /** Why it is closed. Stored word for word. */
  evidence: string;
}

/**
 * Closes a decision with its evidence. One that was reaped into the same state can still gain
 * evidence. A refusal throws, with the code `bad_state`, `no_evidence`, `no_record`, `wrong_record`,
 * `has_evidence` or `already_closed`.
 */
export async function closeDecision(
  registry: Registry,
  { state, evidence, ...target }: Closing,
): Promise<Decision> {
  if (!CLOSED_STATES.some((closed) => closed === state)) {
    throw new WatchbillError(
      "bad_state",
      `--state must be answered or dropped, not ${JSON.stringify(state)}`,
    );
  }
  if (evidence.trim() === "") throw new WatchbillError("no_evidence", "--evidence is blank");
  return changeTarget(target, registry, (current) => {
    const hint = "To close it differently, run reopen-decision first.";
    if (current.closing_evidence !== "") {
      throw new WatchbillError("has_evidence", `${current.id} already has closing evidence`, { hint });
    }
    if (current.state !== "open" && current.state !== state) {
      throw new WatchbillError("already_closed", `${current.id} is already ${current.state}`, { hint });
    }
    return { state, closing_evidence: evidence, closed_at: formatTimestamp(registry.now()) };
  });
}

/** Opens a decision from any state, and clears the evidence of its last close. */
export function reopenDecision(registry: Registry, target: Target): Promise<Decision> {
  return changeTarget(target, registry, () => ({ state: "open", closing_evidence: "", closed_at: "" }));
}

async function changeTarget(
  target: Target,
  registry: Registry,
  change: (current: Decision) => Partial<Decision>,
): Promise<Decision> {
  // Found before locking, so that a mistyped id leaves no lock behind.
  const found = await findDecision(registry, target.id).catch((error: unknown) => {
    throw noRecord(target.id, messageOf(error));
  });
  if (found === undefined) throw noRecord(target.id, "no decision has that id");
  const changed = await updateDecision(registry, found.key, (current) => {
    checkIsTarget(current, target, registry);
    return change(current);
  });
  if (changed === undefined) throw noRecord(target.id, "it has just been removed");
  return changed;
}

/** Under its usual key, else wherever a hand-edited one has this id. An unreadable one throws. */
export async function findDecision({ decisions }: Registry, id: string): Promise<StoredDecision | undefined> {
  const key = decisions.keyOf(id);
  const decision = await decisions.get(key);
  return decision ? { key, decision } : (await decisions.all()).records.find((one) => one.decision.id === id);
}

function noRecord(id: string, reason: string): WatchbillError {
  return new WatchbillError("no_record", `${id} has no readable record: ${reason}`, {
    hint: "`decision-registry list-decisions --all` shows the stored ids.",
  });
}

function checkIsTarget(current: Decision, target: Target, { spell }: Registry): void {
  const pairs = [
    ["id", current.id, target.id],
    ["project", spell.project(current.project), spell.project(target.project)],
    ["queue", spell.queue(current.escalations_dir), spell.queue(target.escalationsDir)],
  ];
  for (const [field, stored, given] of pairs) {
    if (stored === given) continue;
    throw new WatchbillError(
      "wrong_record",
      `the record of ${target.id} has ${field} ${JSON.stringify(stored)}, not ${JSON.stringify(given)}`,
    );
  }
}
