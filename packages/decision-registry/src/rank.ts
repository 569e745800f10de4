import { foldProject } from "@watchbill/shared/project/name";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { compareText } from "@watchbill/shared/text";
import { DAY, parseTimestamp, SECOND } from "@watchbill/shared/time";
import * as z from "zod/mini";

// In YAML a key with nothing after it is null, which counts as left out.
function withDefault<Value>(schema: z.ZodMiniType<Value>, fallback: unknown): z.ZodMiniType<Value> {
  return z.pipe(
    z.transform((value) => value ?? fallback),
    schema,
  );
}

const weight = (fallback: number): z.ZodMiniType<number> => withDefault(z.number(), fallback);
const table = withDefault(z.record(z.string(), z.number()), {});
const section = <Shape extends z.core.$ZodShape>(
  shape: Shape,
): z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>> => withDefault(z.object(shape), {});

const SEVERITY_WEIGHTS = {
  urgent: 6,
  critical: 5,
  high: 3,
  blocking: 2.5,
  medium: 1.5,
  low: 0.5,
  info: 0.25,
};

/** The shape of priorities.yaml. Whatever it leaves out has its default. */
export const weightsSchema = z.object({
  severity_weights: table,
  category_weights: table,
  project_weights: table,
  defaults: section({ severity: weight(1), category: weight(0.5), project: weight(0) }),
  age_curve: section({ max_bonus: weight(0.75), saturation_seconds: weight((7 * DAY) / SECOND) }),
  manual_boost: section({ weight: weight(1), min: weight(-5), max: weight(5) }),
});

export type Weights = z.output<typeof weightsSchema>;

export interface Ranked extends Decision {
  /** From 2 up to 3 for an open decision; null for a closed one. */
  score: number | null;
}

/** Open decisions by score, then closed ones. Ties go by id. */
export function rank(
  decisions: readonly Decision[],
  weights: Weights,
  now: number,
  fold: (project: string) => string = foldProject,
): Ranked[] {
  const projects = new Map(
    Object.entries(weights.project_weights).map(([name, value]) => [fold(name), value]),
  );
  const severities = new Map(Object.entries({ ...SEVERITY_WEIGHTS, ...weights.severity_weights }));
  const { age_curve: curve, manual_boost: boost, defaults } = weights;
  const ageShare = (age: number): number =>
    curve.saturation_seconds > 0 ? Math.min(1, age / (curve.saturation_seconds * SECOND)) : Math.sign(age);
  const score = (decision: Decision): number => {
    const raw =
      (severities.get(decision.severity) ?? defaults.severity) +
      // A decision has no category.
      (weights.category_weights[""] ?? defaults.category) +
      (projects.get(fold(decision.project)) ?? defaults.project) +
      boost.weight * clamp(decision.manual_boost, boost.min, boost.max) +
      curve.max_bonus * ageShare(ageOf(decision, now));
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
