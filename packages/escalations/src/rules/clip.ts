import { firstCodePoints } from "@watchbill/shared/text";

export interface Clipped {
  text: string;
  /** How many code points were cut. */
  elided: number;
}

export function codePoints(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

/** At most `cap` code points, then a line that says how many more there were. */
export function clip(text: string, cap: number, field: string): Clipped {
  const elided = Math.max(0, codePoints(text) - cap);
  if (elided === 0) return { text, elided };
  const marker = `[... ${elided} char(s) elided at the ${cap}-char ${field} field cap ...]`;
  return { text: `${firstCodePoints(text, cap)}\n${marker}`, elided };
}
