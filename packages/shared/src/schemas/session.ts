import * as z from "zod/mini";

const ENDED = ["exited", "failed-to-start"] as const;
const UNDER_WAY = ["launching", "running", "awaiting-input", "idle"] as const;

/** The least that a session record has. Other programs write these, so every other field is unchecked. */
export const sessionSchema = z.lazy(() => z.looseObject({ session_slug: z.string(), status: z.string() }));

export type Session = z.output<typeof sessionSchema>;

/** What a record must be before a lease or a decision is linked to it. */
export const linkableSessionSchema = z.lazy(() =>
  sessionSchema.check(
    z.refine(
      ({ status, display, question }) =>
        [...ENDED, ...UNDER_WAY].some((known) => known === status) &&
        isWhole(display, ["kind"]) &&
        isWhole(question, ["text", "asked_at"]),
    ),
  ),
);

function isWhole(part: unknown, keys: readonly string[]): boolean {
  return typeof part !== "object" || part === null || Array.isArray(part) || keys.every((key) => key in part);
}

export function hasEnded(session: Session): boolean {
  return ENDED.some((status) => status === session.status);
}

export const OUTCOMES = ["done", "blocked", "abandoned", "handed-off", "in-progress"] as const;

export type SessionOutcome = (typeof OUTCOMES)[number];

/** The `outcome` in the header of a session's `result.md`. The first one decides. */
export function parseOutcome(text: string): SessionOutcome | undefined {
  const lines = text
    .trimStart()
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
  for (const line of lines.slice(lines[0] === "---" ? 1 : 0)) {
    if (line === "" || line === "---") break;
    const value = /^outcome\s*:\s*(.*)$/.exec(line)?.[1];
    if (value !== undefined) return OUTCOMES.find((outcome) => outcome === value);
  }
  return undefined;
}
