// The reasons to refuse a ruling, in the order in which they are reported.
import { UsageError, WatchbillError } from "@watchbill/shared/errors";
import { isVetoPin, pinOf } from "@watchbill/shared/keep-open";
import {
  ACTIONS,
  type Escalation,
  isPending,
  RESOLUTION_CLASSES,
} from "@watchbill/shared/schemas/escalation";
import { isBlank } from "@watchbill/shared/text";
import { type Authority, checkMayResolve, parseLevels } from "./authority.ts";
import type { Ruling } from "./ruling.ts";

const isAmong = (values: readonly string[], value: string): boolean => values.includes(value);

/** What can be refused without reading the queue. */
export function checkRuling(ruling: Ruling, authority: Authority): void {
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
  parseLevels(authority.levels);
}

export function checkTarget(target: Escalation, ruling: Ruling, authority: Authority): void {
  const { action, resolution_class } = ruling;
  if (resolution_class === "note-to-file" && !target.note_to_file) {
    throw new WatchbillError("invalid_resolution_class", `${target.id} was not filed as a note to file`);
  }
  checkMayResolve(authority, target, ruling);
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
  authority: Authority,
): void {
  const open = [target, ...members].filter(isPending);
  // Whoever may close a cluster may close the lower levels in it, but gets no more right over its peers.
  for (const record of open) if (record.level >= target.level) checkMayResolve(authority, record, ruling);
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
