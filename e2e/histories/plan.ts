// Chooses a burst. Races need rivals, so all of its processes go for the lease, or all for one escalation.
import type { Dice } from "./dice.ts";
import type { Model } from "./model.ts";
import { type Operation, VERBS, type Verb } from "./operations.ts";
import type { Fault, Planned } from "./scheduler.ts";

/** Verbs that race with one another. One that is listed twice is twice as likely. */
export type Mix = readonly Verb[];

const LEASING: Mix = ["claim", "claim", "claim", "heartbeat", "heartbeat", "release", "reap leases"];
const FILING: Mix = ["file", "file", "file", "promote", "park", "brief"];
const RULING: Mix = ["resolve", "resolve", "resolve", "pin", "promote", "park", "reap", "prune"];
const SITTING: Mix = [
  "answer",
  "answer",
  "record an answer",
  "apply",
  "apply",
  "resolve",
  "pin",
  "reap",
  "brief",
];

export const MIXES: readonly Mix[] = [FILING, LEASING, RULING, SITTING];

const WIDTH = 4;

export function planBurst(dice: Dice, model: Model, mix: Mix, name: string): Planned[] {
  const { escalations } = model.files;
  const open = escalations.filter(({ status }) => status === "pending");
  const shown = open.filter(({ id }) => model.numberOf(id) !== undefined);
  const fitting = mix.includes("answer") && shown.length > 0 ? shown : open;
  // Now and then a closed one, so that a cascade that was cut short meets a second ruling.
  const id = dice.pick(dice.chance(0.1) ? escalations : fitting)?.id;
  const verbs: Mix = id === undefined && !mix.includes("claim") ? ["file"] : mix;
  return Array.from({ length: WIDTH }, (_, index) => {
    const operation = VERBS[dice.pick(verbs)]({ dice, model, id: id ?? "", word: `${name}p${index}` });
    return { operation, fault: faultFor(dice, operation) };
  });
}

function faultFor(dice: Dice, { steps }: Operation): Fault | undefined {
  const signal = dice.pick(["SIGKILL", "SIGSTOP", undefined] as const);
  // A stop does most harm between the reading and the first write, so it leans towards the start.
  const position = signal === "SIGSTOP" ? dice.roll() ** 2 : dice.roll();
  return signal && { signal, step: 1 + Math.floor(position * steps) };
}
