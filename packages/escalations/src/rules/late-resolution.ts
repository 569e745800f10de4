import { resolverTier } from "@watchbill/shared/resolvers";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import { clip } from "./clip.ts";
import type { Changes } from "./record.ts";
import type { CloseFields } from "./ruling.ts";

const MAX_LATE_RESOLUTIONS = 8;
const LATE_RESOLUTION_CAP = 1200;

/** Keeps a real answer that arrives after a sweep dismissed its question. Undefined in any other case. */
export function lateResolution(record: Escalation, close: CloseFields, now: number): Changes | undefined {
  const swept = record.status === "dismissed" && resolverTier(record.resolved_by) === "reaper-sweep";
  if (!swept || resolverTier(close.resolved_by) === "reaper-sweep") return undefined;
  if (!close.resolution?.trim() || close.resolution === record.resolution) return undefined;
  const { text, elided } = clip(close.resolution, LATE_RESOLUTION_CAP, "late-resolution");
  const { resolved_by } = close;
  if (record.late_resolutions.some((late) => late.resolution === text && late.resolved_by === resolved_by)) {
    return undefined;
  }
  const late = {
    timestamp: formatTimestamp(now),
    resolution: text,
    resolved_by,
    dismiss: close.status === "dismissed",
    prior_resolution_class: record.resolution_class,
  };
  const all = [...record.late_resolutions, late];
  return {
    late_resolutions: all.slice(-MAX_LATE_RESOLUTIONS),
    late_resolutions_truncated:
      record.late_resolutions_truncated + Math.max(0, all.length - MAX_LATE_RESOLUTIONS),
    late_resolutions_chars_elided: record.late_resolutions_chars_elided + elided,
    ...(record.resolution_class === "benign" && {
      resolution_class: close.resolution_class ?? "actionable",
    }),
  };
}
