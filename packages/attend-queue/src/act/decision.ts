import type { Roles } from "@watchbill/github/binding";
import { hasName, type Issue } from "@watchbill/github/shapes";
import { sha256 } from "@watchbill/shared/digest";
import { UsageError } from "@watchbill/shared/errors";
import { isClassLabel, isNeedsInfoLabel, isTriageLabel, NEEDS_INFO, type Routing } from "../labels.ts";
import type { TriageOutcome, WorkClass } from "../vocabulary.ts";

/** What the operator decided about one row. */
export interface Decision {
  verb: "answer" | "ratify" | "decline" | "triage";
  /** `answer` and `ratify` have the outcome `ready` or `human`; `decline`, `human` or `close`. */
  outcome: TriageOutcome;
  text: string;
  operatorWords?: boolean;
  workClass?: WorkClass;
  addLabels?: readonly string[];
}

export function digest(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts), 16);
}

/** The same for every run of the same command. */
export function keyOf({ verb, outcome, text, workClass, addLabels = [] }: Decision): string {
  return digest(verb, outcome, text, workClass, addLabels);
}

export function checkDecision({ verb, outcome, text, addLabels = [] }: Decision, roles: Roles): void {
  const speaksForItself = verb === "ratify" || (verb === "triage" && outcome === "ready");
  if (text === "" && !speaksForItself) {
    throw new UsageError(
      `${verb} needs some text to record`,
      "Pass --body TEXT, or --body-file FILE (- is stdin).",
    );
  }
  const reserved = addLabels.find(
    (label) =>
      hasName(Object.values(roles), label) ||
      isClassLabel(label) ||
      isTriageLabel(label) ||
      isNeedsInfoLabel(label),
  );
  if (reserved !== undefined)
    throw new UsageError(`--label cannot set "${reserved}"`, "Use --outcome or --class.");
}

const DESTINATIONS = { ready: "workers", human: "person", "needs-info": "nobody", close: "nobody" } as const;

export function routingFor(
  { verb, outcome, workClass, addLabels = [] }: Decision,
  { labels }: Issue,
): Routing {
  const waiting = labels.filter(isNeedsInfoLabel);
  if (outcome === "needs-info") {
    return { to: "nobody", workClass, add: waiting.length > 0 ? addLabels : [...addLabels, NEEDS_INFO] };
  }
  const remove = verb === "triage" || outcome === "ready" ? waiting : [];
  return { to: DESTINATIONS[outcome], workClass, add: addLabels, remove };
}
