// A record may be closed without asking only where the operator has ruled already. Unknown fails.

import type { QueueIndex } from "@watchbill/escalations/queue-index";
import { isWithdrawn } from "@watchbill/escalations/rules/withdrawal";
import { isVetoPin, keepsSurvivorOpen, pinOf } from "@watchbill/shared/keep-open";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import type { GateFacts } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import { PREPARER, subjectOf } from "../answers/rulings.ts";
import type { Gate, Item } from "../model.ts";
import { citedEscalations } from "./citations.ts";

/** A record, with the queue that holds its members and neighbours. */
interface Surroundings {
  record: Escalation;
  index: QueueIndex;
}

type Fact = GateFacts["ruling"];
type GateResult = Pick<Gate, "held" | "evidence" | "note">;

const DOCUMENTED_SOURCES = [
  "task_description",
  "commit_message",
  "memory_ruling_record",
  "escalation_resolution",
  "task_metadata_ruling",
];
const UNKNOWN: Fact = { held: null, evidence: "", source_kind: "" };

const holds = (evidence: string): GateResult => ({ held: true, evidence, note: "" });
const fails = (note: string, evidence: string = ""): GateResult => ({ held: false, evidence, note });

/** `around` is undefined for a decision, which has no record of its own to check. */
export function evaluateGates(
  id: string,
  facts: GateFacts | undefined,
  around: Surroundings | undefined,
): Gate[] {
  const ruling = facts?.ruling ?? UNKNOWN;
  const noRecord = fails("a decision has no escalation record to check");
  const results = {
    ruling_is_leos_own: isOperatorsOwn(ruling),
    ruling_names_this_record: namesRecord(id, facts?.names_this_record ?? UNKNOWN, ruling),
    ruling_was_executed: stated(facts?.executed ?? UNKNOWN),
    session_terminated: stated(facts?.session_terminated ?? UNKNOWN),
    record_is_not_a_pin: around ? isNoPin(around, facts?.pins_recovery ?? null) : noRecord,
    sideways_check_ran: around ? sideways(around) : noRecord,
  };
  return Object.entries(results).map(([name, result], index) => ({ number: index + 1, name, ...result }));
}

function stated({ held, evidence }: Fact): GateResult {
  return held ? holds(evidence) : fails(held === null ? "not recorded" : "recorded as false", evidence);
}

function isOperatorsOwn(ruling: Fact): GateResult {
  if (!ruling.held || DOCUMENTED_SOURCES.includes(ruling.source_kind)) return stated(ruling);
  return fails(`source_kind must be one of ${DOCUMENTED_SOURCES.join(", ")}`, ruling.evidence);
}

function namesRecord(id: string, fact: Fact, ruling: Fact): GateResult {
  const isCited = fact.held === null && ruling.held && citedEscalations(ruling.evidence).includes(id);
  return isCited ? holds(ruling.evidence) : stated(fact);
}

function isNoPin({ record, index }: Surroundings, pinsRecovery: string[] | null): GateResult {
  const pin = pinOf(record);
  if (pin) return fails("the record is a pin", pin.evidence);
  const vetoes = index.pending.filter((other) => other.task_id === record.task_id && isVetoPin(other));
  if (vetoes.length > 0) return fails(`${vetoes.map(({ id }) => id).join(", ")} pins the same task`);
  if (record.task_id.trim() === "") return fails("without a task id, companion pins cannot be found");
  if (!index.isWhole) return fails("an unreadable record in the queue may be a companion pin");
  if (pinsRecovery === null) return fails("pins_recovery is not recorded");
  if (pinsRecovery.length > 0) return fails(`it holds back the recovery of task ${pinsRecovery.join(", ")}`);
  return holds(`no pin marker, pins_recovery is empty, and no veto pin is pending on task ${record.task_id}`);
}

function sideways({ record: cluster, index }: Surroundings): GateResult {
  const members = cluster.members.map((id) => ({ id, record: index.find(id) }));
  const twins = [...new Set(cluster.members.flatMap((id) => index.clustersOf(id)))].filter(
    (id) => id !== cluster.id,
  );
  const unreadable = members.find(({ record }) => record === undefined);
  if (unreadable) return fails(`member ${unreadable.id} cannot be read`);
  if (twins.length > 0) return fails(`it shares a member with ${twins.join(", ")}`);
  const kept = members.find(({ record }) => keepsSurvivorOpen(closingText(record) ?? ""));
  if (kept) return fails(`member ${kept.id} was closed to keep a survivor open`);
  if (members.length === 0) return holds("the record has no members");
  return holds(`no other pending level-2 record shares ${members.map(({ id }) => id).join(", ")}`);
}

function closingText(record: Escalation | undefined): string | undefined {
  if (record === undefined || record.status === "pending" || isWithdrawn(record)) return undefined;
  return record.resolution ?? "";
}

/** Members that were closed on their merits, so the question may have its answer already. */
export function ruledMembers(around: Surroundings | undefined): Item["ruledMembers"] {
  return (around?.record.members ?? []).flatMap((id) => {
    const resolution = closingText(around?.index.find(id));
    return resolution === undefined || keepsSurvivorOpen(resolution) ? [] : [{ id, resolution }];
  });
}

export function allHeld(gates: readonly Gate[]): boolean {
  return gates.length > 0 && gates.every(({ held }) => held);
}

/** The close of an item that passed all six gates, which nobody is asked about. */
export function gatedClose(item: Item, now: number): Ruling {
  const evidence = (gate: number): string => item.gates[gate - 1]?.evidence ?? "";
  return {
    kind: "carve_out",
    label: "",
    text: `The operator had already ruled on this.\n\nRuling: ${evidence(1)}\n\nCarried out: ${evidence(3)}`,
    note: "",
    action: "resume",
    by: PREPARER,
    surface: "apply",
    answered_at: formatTimestamp(now),
    turns: 1,
    markers: [],
    rationale: item.gates
      .map((gate) => `gate ${gate.number} ${gate.name}: held\n${gate.evidence}`)
      .join("\n\n"),
    subject: subjectOf(item),
    applied_at: null,
  };
}
