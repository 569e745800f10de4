import { messageOf } from "@watchbill/shared/errors";
import { type Action, Duties, type Ruling } from "./duties.ts";
import type { TurnOptions } from "./options.ts";
import type { Tracker } from "./tracker.ts";
import { everyTurn, type Turn } from "./turn.ts";

export interface Start extends Turn {
  /** Those that are still the architect's have the action `none`. */
  holds: Ruling[];
  failed_architects: Ruling[];
  triage: Ruling[];
  pulled_back: Ruling[];
}

/** The wakes that nobody was there to receive, worked out from the state. */
export async function start(tracker: Tracker, options: TurnOptions, now: number): Promise<Start> {
  const state = await tracker.state();
  const duties = new Duties(tracker, state, options.designGate);
  const turn = await everyTurn(tracker, state, duties, options, now);
  const holds: Ruling[] = [];
  const rulings: Ruling[] = [];
  for (const [key, { phase }] of state.records) {
    if (phase === "held") holds.push(await duties.hold(key));
    rulings.push(await duties.failedArchitect(key));
  }
  try {
    for (const { key } of await tracker.handedOverInTriage()) rulings.push(await duties.triage(key));
  } catch (error) {
    rulings.push({ action: "unreadable", reason: `the triage list: ${messageOf(error)}` });
  }
  const needing = (wanted: Action): Ruling[] =>
    [...holds, ...rulings].filter(({ action }) => action === wanted);
  return {
    ...turn,
    holds: holds.filter(({ action }) => action !== "unreadable"),
    failed_architects: needing("readmit-or-park"),
    triage: needing("triage"),
    pulled_back: needing("ask-operator"),
    unreadable: [...turn.unreadable, ...needing("unreadable")],
  };
}
