import type { Decision } from "@watchbill/shared/schemas/decision";
import { compareText } from "@watchbill/shared/text";
import { DAY, parseTimestamp, SECOND } from "@watchbill/shared/time";
import * as z from "zod/mini";

const weight = (fallback: number): z.ZodMiniDefault<z.ZodMiniNumber<number>> =>
  z._default(z.number(), fallback);

const SEVERITY_WEIGHTS = { urgent: 6, critical: 5, blocking: 2.5, info: 0.25 };

/** The shape of priorities.yaml. Whatever it leaves out has its default. */
export const weightsSchema = z.object({
  severity_weights: z._default(z.record(z.string(), z.number()), {}),
  defaults: z.prefault(z.object({ severity: weight(1), category: weight(0.5) }), {}),
  age_curve: z.prefault(
    z.object({
      max_bonus: weight(0.75),
      saturation_seconds: z._default(z.number().check(z.positive()), (7 * DAY) / SECOND),
    }),
    {},
  ),
  manual_boost: z.prefault(z.object({ weight: weight(1), min: weight(-5), max: weight(5) }), {}),
});

export type Weights = z.output<typeof weightsSchema>;

export interface Ranked extends Decision {
  /** From 2 up to 3 for an open decision; null for a closed one. */
  score: number | null;
}

/** Open decisions by score, then closed ones. Ties go by id. */
export function rank(decisions: readonly Decision[], weights: Weights, now: number): Ranked[] {
  const severities = new Map(Object.entries({ ...SEVERITY_WEIGHTS, ...weights.severity_weights }));
  const { age_curve: curve, manual_boost: boost, defaults } = weights;
  const score = (decision: Decision): number => {
    const raw =
      (severities.get(decision.severity) ?? defaults.severity) +
      defaults.category +
      boost.weight * clamp(decision.manual_boost, boost.min, boost.max) +
      curve.max_bonus * Math.min(1, ageOf(decision, now) / (curve.saturation_seconds * SECOND));
    const urgency = Math.max(0, raw);
    return 2 + urgency / (1 + urgency);
  };
  return decisions
    .map((decision) => ({ ...decision, score: decision.state === "open" ? score(decision) : null }))
    .sort((left, right) => (right.score ?? 0) - (left.score ?? 0) || compareText(left.id, right.id));
}

/** A time that cannot be read, or lies ahead, counts as now. */
export function ageOf(decision: Decision, now: number): number {
  return Math.max(0, now - (parseTimestamp(decision.filed_at) ?? now));
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
