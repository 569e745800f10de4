import type { Item } from "../model.ts";

const MANY = 6;
const MANY_HEAVY = 3;

/** Why the numbered list is better read as a page, or null if it is not. */
export function docketReason(numbered: readonly Item[], multiSitting: boolean = false): string | null {
  const heavy = numbered.filter(isHeavy).length;
  if (numbered.length >= MANY) return `${numbered.length} decisions (threshold ${MANY})`;
  if (heavy >= MANY_HEAVY) return `${heavy} heavy decisions (threshold ${MANY_HEAVY})`;
  return multiSitting ? "the decisions span several sittings" : null;
}

function isHeavy({ options }: Item): boolean {
  return options.filter(({ ramification }) => /\n[ \t\r]*\n/.test(ramification.trim())).length >= 3;
}
