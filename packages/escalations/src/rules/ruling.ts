// What a ruling does to one record.
import { resolverTier } from "@watchbill/shared/resolvers";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import { clip } from "./clip.ts";
import type { Changes } from "./record.ts";

export interface Ruling {
  escalation_id: string;
  resolution: string;
  /** Default `resume`. Null resolves the record without recording an action. */
  action?: string | null;
  resolved_by?: string;
  resolution_turns?: number;
  resolution_class?: string;
  granted_files?: string[];
  /** The ids of the pinned records that this ruling knowingly closes. */
  acknowledge_declared_pins?: string[];
  recut?: boolean;
  /** Only an orchestrator acts on it. */
  escalate_model?: boolean;
  /** A person ruled on this very record. */
  ruled_by_human?: boolean;
}

/** What a close says of every record that it reaches. */
export type CloseFields = Pick<Escalation, "status" | "resolution" | "resolution_class" | "resolved_by"> & {
  /** Stored only where it is stated, as older orchestrators have no such field. */
  ruled_by_human?: unknown;
};

const MAX_LATE_RESOLUTIONS = 8;
const LATE_RESOLUTION_CAP = 1200;

export function closeFieldsOf(ruling: Ruling): CloseFields {
  const { action, resolution, resolution_class, resolved_by, ruled_by_human } = ruling;
  return {
    status: action === "abandon" || action === "close_only" ? "dismissed" : "resolved",
    resolution,
    resolution_class: resolution_class ?? (resolverTier(resolved_by) === "reaper-sweep" ? "benign" : null),
    resolved_by: resolved_by ?? null,
    ruled_by_human,
  };
}

/** Every field that a park may have set is set again, so that the parker is never credited with the close. */
export function closing(close: CloseFields, now: number): Changes {
  return { ...close, resolved_at: formatTimestamp(now), resolution_action: null, resolution_turns: null };
}

/** The fields that only the record named in a ruling gets. */
export function particulars({ action = "resume", resolution_turns, granted_files, recut }: Ruling): Changes {
  return {
    resolution_action: action,
    resolution_turns: resolution_turns ?? null,
    ...(granted_files && { granted_files }),
    ...(recut && { recut }),
  };
}

/** Undefined if the record is parked already. */
export function parking(record: Escalation, ruling: Ruling): Changes | undefined {
  if (record.resolution_action === "park") return undefined;
  return {
    level: 2,
    resolution: ruling.resolution,
    resolution_action: "park",
    resolved_by: ruling.resolved_by ?? record.resolved_by,
    resolution_turns: ruling.resolution_turns ?? record.resolution_turns,
  };
}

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

/** Whether the record carries this very ruling, from this call or from an earlier try of it. */
export function carriesRuling(record: Escalation, ruling: Ruling): boolean {
  const status = ruling.action === "park" ? "pending" : closeFieldsOf(ruling).status;
  return (
    record.status === status &&
    record.resolution === ruling.resolution &&
    record.resolution_action === particulars(ruling).resolution_action
  );
}
