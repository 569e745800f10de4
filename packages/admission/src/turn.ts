import { messageOf } from "@watchbill/shared/errors";
import type { Duties, Ruling } from "./duties.ts";
import type { TurnOptions } from "./options.ts";
import { lastReport } from "./report/daily.ts";
import { type Capability, type Slots, type State, slotsOf } from "./state.ts";
import type { Tracker } from "./tracker.ts";

/** What every turn checks, whatever woke it. */
export interface Turn {
  project: string;
  slots: Slots;
  lapsed_claims: Ruling[];
  open_capabilities: readonly Capability[];
  /** Null when the report issue could not be read. */
  report_due: boolean | null;
  unreadable: Ruling[];
}

export async function everyTurn(
  tracker: Tracker,
  state: State,
  duties: Duties,
  options: TurnOptions,
  now: number,
): Promise<Turn> {
  const claims = await duties.lapsedClaims();
  const unreadable = claims.filter(({ action }) => action === "unreadable");
  const due = await lastReport(tracker, options.reportIssue, now).then(
    ({ today }) => !today,
    (error: unknown) => {
      unreadable.push({ action: "unreadable", reason: `the daily report: ${messageOf(error)}` });
      return null;
    },
  );
  return {
    project: tracker.project,
    slots: slotsOf(state),
    lapsed_claims: claims.filter(({ action }) => action === "tell-architect"),
    open_capabilities: state.openCapabilities,
    report_due: due,
    unreadable,
  };
}
