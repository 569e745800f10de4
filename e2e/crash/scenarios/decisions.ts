import type { Sandbox } from "@watchbill/testkit";
import { prints, type Scenario } from "../scenario.ts";
import { closed, escalation, QUEUE, storeDecision } from "./records.ts";

const SCOPE = `--project shop --escalations-dir ${QUEUE}`;
const WRITE = `decision-registry write-decision --id esc-7-1 --escalation-id esc-7-1 --text Ship? ${SCOPE}`;
const files = escalation("esc-7-1");

function twoDecisions(fields: object): (box: Sandbox) => void {
  return (box) => {
    for (const id of ["esc-7-1", "esc-8-1"]) storeDecision(box, id, fields);
  };
}

/** A sweep prints a line for each change, and names on stderr what it had to leave. */
const SWEEP: Partial<Scenario> = {
  claimsSuccess: prints(/shop-esc-7-1 .*\nshop-esc-8-1 /),
  alreadyDone: /^(shop-esc-\S+ .*\n)?$/,
};

export const DECISIONS: Scenario[] = [
  { title: "write the first decision", command: WRITE, files, claimsSuccess: prints(/shop-esc-7-1/) },
  {
    title: "write a decision again",
    command: `${WRITE} --severity critical`,
    files,
    arrange: (box) => storeDecision(box, "esc-7-1"),
    claimsSuccess: prints(/shop-esc-7-1/),
  },
  {
    title: "park, beside an operator's own exclusions",
    command: "decision-registry park esc-7-1 --note Blocked",
    files: { ...files, [`${QUEUE}/.watcher-rearm-exclude`]: "# known\nesc-1-1\n" },
  },
  {
    title: "close",
    command: `decision-registry close-decision --id shop-esc-7-1 --state answered --evidence Yes ${SCOPE}`,
    files,
    arrange: (box) => storeDecision(box, "esc-7-1"),
    alreadyDone: /already has closing evidence/,
  },
  {
    title: "reopen",
    command: `decision-registry reopen-decision --id shop-esc-7-1 ${SCOPE}`,
    files,
    arrange: (box) => storeDecision(box, "esc-7-1", { state: "answered", closing_evidence: "Yes" }),
  },
  {
    title: "reap",
    command: `decision-registry reap-decisions ${SCOPE}`,
    files: { ...closed("esc-7-1"), ...closed("esc-8-1") },
    arrange: twoDecisions({}),
    ...SWEEP,
  },
  {
    title: "migrate project names",
    command: "decision-registry migrate-decision-projects",
    arrange: twoDecisions({ project: "SHOP" }),
    ...SWEEP,
  },
  {
    title: "backfill queue stamps",
    command: `decision-registry backfill-queue-stamps --queue ${QUEUE} --apply`,
    files,
    arrange: twoDecisions({ escalations_dir: "" }),
  },
];
