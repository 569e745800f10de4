import { isCandidate } from "@watchbill/queue-audit/orphans";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp, MINUTE, parseTimestamp } from "@watchbill/shared/time";
import {
  checkTasks,
  closeOrphans,
  hasTasksDb,
  readGauge,
  reap,
  runCheck,
  unreadableFindings,
} from "./checks.ts";
import type { Shift } from "./shift.ts";
import type { ShiftState } from "./state.ts";

const CHECK_EVERY = 10 * MINUTE;

/** Runs each check when it is due: the cheap ones at every look, the rest once a call or every ten minutes. */
export class Upkeep {
  readonly #shift: Shift;
  #checkedAt: number | undefined;
  #surveyed = new Set<string>();

  constructor(shift: Shift) {
    this.#shift = shift;
  }

  /** Returns the state with the present findings, which is not saved, and the records that are still pending. */
  async run(before: ShiftState): Promise<{ state: ShiftState; pending: Escalation[] }> {
    const shift = this.#shift;
    const now = shift.context.now();
    const isDue = (last: number | undefined): boolean =>
      last === undefined || Math.abs(now - last) >= CHECK_EVERY;
    let state = before;
    if (isDue(this.#checkedAt)) {
      this.#checkedAt = now;
      this.#surveyed.clear();
      if (hasTasksDb(shift)) state = { ...state, has_tasks: true };
      if (state.has_tasks) state = await runCheck("tasks-db", state, () => checkTasks(shift));
    }
    const { gauge, other_projects } = state;
    if (gauge !== undefined && isDue(parseTimestamp(state.gauge_read_at))) {
      state = await runCheck("gauge", { ...state, gauge_read_at: formatTimestamp(now) }, () =>
        readGauge(shift, gauge),
      );
    }

    const found = await shift.queue.pending();
    let pending = found.records;
    const candidates = shift.queue.kind === "reconciliation" ? pending.filter(isCandidate) : [];
    if (candidates.length === 0) state = await runCheck("orphans", state, async () => []);
    else if (candidates.some(({ id }) => !this.#surveyed.has(id))) {
      this.#surveyed = new Set(candidates.map(({ id }) => id));
      state = await runCheck("orphans", state, async () => {
        const { findings, closed } = await closeOrphans(shift, pending, other_projects);
        pending = pending.filter(({ id }) => !closed.has(id));
        return findings;
      });
    }
    state = await runCheck("records", state, async () => unreadableFindings("records", found.unreadable));
    state = await runCheck("decisions", state, async () => (await reap(shift)).findings);
    return { state, pending };
  }
}
