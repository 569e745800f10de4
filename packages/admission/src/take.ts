import { hasName } from "@watchbill/github/shapes";
import { type Assessment, assess, type Skip, unreadable } from "./assess.ts";
import { Family } from "./family.ts";
import { type FailedTake, handOver } from "./hand-over.ts";
import type { TakeOptions } from "./options.ts";
import { withPullStates } from "./pull-states.ts";
import { rulesFor } from "./rules/skip-table.ts";
import { type Slots, slotsOf, whyNoSlot } from "./state.ts";
import { withProjectLock } from "./store.ts";
import { readFully, type Tracker } from "./tracker.ts";

export interface Takes {
  project: string;
  /** As they were before any take. */
  slots: Slots;
  taken: string[];
  /** By an earlier run. */
  already_taken: string[];
  skipped: Skip[];
  failed: FailedTake[];
  /** Those that came after a failure. */
  not_tried: string[];
}

/** Takes the issues in the order given. Naming one is the caller's ruling on whatever needed judgement. */
export async function take(
  tracker: Tracker,
  keys: readonly string[],
  options: TakeOptions,
  now: number,
): Promise<Takes> {
  const done = await withProjectLock(tracker.project, async () => {
    const state = await tracker.state();
    const slots = slotsOf(state);
    const rules = rulesFor(tracker.label, state, options, now);
    const family = new Family(tracker);
    const takes: Takes = {
      project: tracker.project,
      slots,
      taken: [],
      already_taken: [],
      skipped: [],
      failed: [],
      not_tried: [],
    };

    async function recheck(key: string): Promise<Assessment | "taken"> {
      const issue = await tracker.issue(key);
      const holdsSlot =
        [...state.trees, ...state.pending].includes(key) && hasName(issue.labels, tracker.label);
      if (holdsSlot && (await readFully(tracker, issue)).announced) return "taken";
      return assess(tracker, family, issue, rules);
    }

    for (const key of new Set(keys)) {
      if (takes.failed.length > 0) {
        takes.not_tried.push(key);
        continue;
      }
      const found = await recheck(key).catch((error: unknown) => ({ skip: unreadable(key, error) }));
      if (found === "taken") takes.already_taken.push(key);
      else if ("skip" in found) takes.skipped.push(found.skip);
      else if (takes.taken.length >= slots.free) {
        takes.skipped.push({
          key,
          row: slots.paused ? "paused" : "no-slot",
          evidence: whyNoSlot(slots),
          tell: false,
        });
      } else {
        const failure = await handOver(tracker, found.facts, options.designGate);
        if (failure === undefined) takes.taken.push(key);
        else takes.failed.push(failure);
      }
    }
    return takes;
  });
  return { ...done, skipped: await withPullStates(tracker.github, done.skipped) };
}
