// The lines that backfill-queue-stamps prints. Programs parse them.
import type { Decision } from "@watchbill/shared/schemas/decision";
import { oneLine } from "@watchbill/shared/text";
import { type Provenance, REASONS } from "./provenance.ts";

type Subject = Pick<Decision, "id" | "project" | "escalation_id" | "session_id">;

export interface Row extends Subject, Provenance {
  holders: string[];
  result: "planned" | "written" | "overtaken" | "failed";
}

export interface Backfill {
  applied: boolean;
  rows: Row[];
  unusable_queues: string[];
  unusable_tiebreak_queues: string[];
}

const RULE = "---- summary ----";

export function backfillLines({
  applied,
  rows,
  unusable_queues,
  unusable_tiebreak_queues,
}: Backfill): string[] {
  const count = (label: Row["reason" | "result"]): number =>
    rows.filter(({ reason, result }) => reason === label || result === label).length;
  return [
    applied ? "mode: APPLY" : "mode: DRY RUN (pass --apply to write)",
    `candidates: ${rows.length}`,
    ...rows.map(rowLine),
    RULE,
    `candidates: ${rows.length}`,
    ...REASONS.map((reason) => `  ${reason}: ${count(reason)}`),
    `unusable queues: ${unusable_queues.length}   unusable tiebreak queues: ${unusable_tiebreak_queues.length}`,
    `written: ${count("written")}   write-failed: ${count("failed")}`,
    ...(applied ? [] : ["nothing was written (dry run)"]),
  ];
}

export function verifyLines(unstamped: readonly Subject[]): string[] {
  return [
    ...unstamped.map((decision) => oneLine(`UNSTAMPED ${describe(decision)}`)),
    RULE,
    `unstamped open records: ${unstamped.length}`,
  ];
}

function rowLine(row: Row): string {
  const evidence = `session_id=${row.session_id ?? "None"} holders=[${row.holders.join(",") || "-"}]`;
  const failure = row.result === "failed" ? " WRITE-FAILED" : "";
  return oneLine(`${describe(row)} ${evidence} -> ${row.stamp} (${row.reason})${failure}`);
}

function describe({ id, project, escalation_id }: Subject): string {
  return `${id} project=${project} escalation_id=${escalation_id ?? "None"}`;
}
