// Workers take an item that has the autonomous label and a class they may work on. People see one that
// has the human label. Every label edit is computed here, so that none leaves an item to neither by mistake.

import { floorOf, type Roles } from "@watchbill/github/binding";
import { hasName, sameName } from "@watchbill/github/shapes";
import { Refusal } from "./errors.ts";
import { WORK_CLASSES, type WorkClass } from "./vocabulary.ts";

export const NEEDS_TRIAGE = "needs-triage";
export const NEEDS_INFO = "status:needs-info";

export const classLabel = (workClass: WorkClass): string => `work-class: ${workClass}`;
export const isClassLabel = (label: string): boolean => /^work-class:/i.test(label);
export const isTriageLabel = (label: string): boolean => /^((status|priority): ?)?needs-triage$/i.test(label);
export const isNeedsInfoLabel = (label: string): boolean => /^status: ?needs-info$/i.test(label);

/** The item's class, if it has exactly one and workers would recognise it. */
export function classOf(labels: readonly string[]): WorkClass | undefined {
  const [label, second] = labels.filter(isClassLabel);
  return second === undefined ? WORK_CLASSES.find((name) => sameName(label, classLabel(name))) : undefined;
}

/** What is wrong with a set of labels that someone else has left. */
export function defectOf(labels: readonly string[], roles: Roles): string | undefined {
  const [human, autonomous, floor] = [
    hasName(labels, roles.human),
    hasName(labels, roles.autonomous),
    floorOf(labels),
  ];
  if (human && autonomous) return `has both ${roles.human} and ${roles.autonomous}`;
  if (floor !== undefined && !human) return `has ${floor} without ${roles.human}`;
  if (autonomous && classOf(labels) === undefined)
    return `has ${roles.autonomous} without one known work class`;
  return undefined;
}

export interface Routing {
  /** `nobody` is for an item that is closed, or that waits for its reporter. */
  to: "workers" | "person" | "nobody";
  workClass?: WorkClass;
  add?: readonly string[];
  remove?: readonly string[];
}

/** The whole set of labels after a decision. A floor sends the item to a person instead. */
export function route(current: readonly string[], routing: Routing, roles: Roles): string[] {
  const { workClass, add = [], remove = [] } = routing;
  const kept = current.filter(
    (label) => !isTriageLabel(label) && !hasName(remove, label) && !(workClass && isClassLabel(label)),
  );
  const labels = [...kept, ...(workClass ? [classLabel(workClass)] : []), ...add];
  const to = floorOf(labels) === undefined ? routing.to : "person";
  if (to === "workers" && classOf(labels) === undefined) {
    throw new Refusal("class_required", "workers take only an item with exactly one known work class", {
      hint: `Ask the operator for its class, and pass --class with one of: ${WORK_CLASSES.join(", ")}.`,
    });
  }
  const role = { workers: [roles.autonomous], person: [roles.human], nobody: [] }[to];
  const cleared = to === "workers" ? roles.human : roles.autonomous;
  return [...labels.filter((label) => !sameName(label, cleared)), ...role].filter(
    (label, index, all) => !hasName(all.slice(0, index), label),
  );
}

/** The names in `labels` that `others` lacks. */
export function without(labels: readonly string[], others: readonly string[]): string[] {
  return labels.filter((label) => !hasName(others, label));
}
