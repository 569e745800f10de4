/** C1 to C5, in order. */
export const WORK_CLASSES = [
  "read-only",
  "mechanical",
  "scoped",
  "structural",
  "untrusted-provenance",
] as const;
export type WorkClass = (typeof WORK_CLASSES)[number];

export const ESCALATION_KINDS = ["escalated", "ratify-c3", "routed-advisory"] as const;

export const TRIAGE_OUTCOMES = ["ready", "human", "needs-info", "close"] as const;
export type TriageOutcome = (typeof TRIAGE_OUTCOMES)[number];

/** A lane's name goes into markers, so it is kept to what cannot break one. */
export const LANE_NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;

/** `scoped`, `C3` or `work-class: scoped`. */
export function parseWorkClass(text: string): WorkClass | undefined {
  const name = text
    .trim()
    .toLowerCase()
    .replace(/^work-class:\s*/, "");
  return WORK_CLASSES.find((workClass, index) => name === workClass || name === `c${index + 1}`);
}
