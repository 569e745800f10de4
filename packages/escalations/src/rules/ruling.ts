// When a ruling is refused, and what one that is taken does to a record.
import { UsageError, WatchbillError } from "@watchbill/shared/errors";
import { isVetoPin, pinOf } from "@watchbill/shared/keep-open";
import { resolverTier } from "@watchbill/shared/resolvers";
import {
  ACTIONS,
  type Escalation,
  isPending,
  RESOLUTION_CLASSES,
} from "@watchbill/shared/schemas/escalation";
import { isBlank } from "@watchbill/shared/text";
import { formatTimestamp } from "@watchbill/shared/time";
import { type Authority, checkMayResolve, parseLevels } from "./authority.ts";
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

const isAmong = (values: readonly string[], value: string): boolean => values.includes(value);

/** What can be refused without reading the queue. */
export function checkRuling(ruling: Ruling, authority?: Authority): void {
  const { resolution, resolution_class, recut, action } = ruling;
  // An unset variable or a pipe whose writer failed must not tell a waiting agent to go ahead.
  if (isBlank(resolution)) {
    throw new UsageError("the resolution is blank", "Say what was decided. Nothing was closed.");
  }
  if (resolution_class !== undefined && !isAmong(RESOLUTION_CLASSES, resolution_class)) {
    throw new WatchbillError(
      "invalid_resolution_class",
      `invalid resolution class ${JSON.stringify(resolution_class)}: expected ${RESOLUTION_CLASSES.join(", ")}`,
    );
  }
  if (recut && action !== "restart") {
    throw new WatchbillError("recut_requires_restart", "recut goes only with the action restart");
  }
  if (authority) parseLevels(authority.levels);
}

export function checkTarget(target: Escalation, ruling: Ruling, authority?: Authority): void {
  const { action, resolution_class } = ruling;
  if (resolution_class === "note-to-file" && !target.note_to_file) {
    throw new WatchbillError("invalid_resolution_class", `${target.id} was not filed as a note to file`);
  }
  if (authority) checkMayResolve(authority, target, ruling);
  if (typeof action === "string" && !isAmong(ACTIONS, action)) {
    throw new WatchbillError(
      "illegal_transition",
      `unknown action ${JSON.stringify(action)}: expected ${ACTIONS.join(", ")}`,
    );
  }
  if (action === "park" && target.severity.trim().toLowerCase() === "info") {
    throw new WatchbillError("park_on_info", `${target.id} is info, so parking it would not hold its task`, {
      hint: "File a blocking escalation for the task and park that, or close this one.",
      fields: { escalation_id: target.id, task_id: target.task_id },
    });
  }
}

/** Checks everything that a close would reach. */
export function checkReach(
  target: Escalation,
  members: readonly Escalation[],
  ruling: Ruling,
  authority?: Authority,
): void {
  const open = [target, ...members].filter(isPending);
  // Whoever may close a cluster may close the lower levels in it, but gets no more right over its peers.
  for (const record of open) {
    if (authority && record.level >= target.level) checkMayResolve(authority, record, ruling);
  }
  const pins = open.filter(
    (record) => pinOf(record) && !ruling.acknowledge_declared_pins?.includes(record.id),
  );
  if (pins.length === 0) return;
  const ids = pins.map(({ id }) => id).join(", ");
  throw new WatchbillError("declared_pin_refused", `this would close pinned records: ${ids}`, {
    hint: "Something relies on them staying open. Park instead, or acknowledge each pin by its id.",
    fields: {
      declared_pins: pins.map((pin) => ({
        escalation_id: pin.id,
        declared_by: pin.pin_declared_by,
        reason: pin.pin_declared_reason || (isVetoPin(pin) ? pin.root_cause : ""),
      })),
    },
  });
}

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

/** Whether the record carries this very ruling, from this call or from an earlier try of it. */
export function carriesRuling(record: Escalation, ruling: Ruling): boolean {
  const status = ruling.action === "park" ? "pending" : closeFieldsOf(ruling).status;
  return (
    record.status === status &&
    record.resolution === ruling.resolution &&
    record.resolution_action === particulars(ruling).resolution_action
  );
}
