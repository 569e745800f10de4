// Watchers and operators at work. Races need rivals, so a whole burst goes for a lease, or for one escalation.
import type { Setting, Workload } from "../history.ts";
import type { Event } from "../operation.ts";
import { violationsIn } from "./invariants.ts";
import { Model } from "./model.ts";
import { type QueueOperation, VERBS, type Verb } from "./operations.ts";

/** Verbs that race with one another. One that is listed twice is twice as likely. */
export type Mix = readonly Verb[];

const LEASING: Mix = ["claim", "claim", "claim", "heartbeat", "heartbeat", "release", "reap leases"];
const RUNNING: Mix = ["run", "run", "run", "reap leases"];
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
const ROUND = [FILING, LEASING, RULING, SITTING];

/** Taken in turn. `lease-run` always needs a fresh process, so it has one burst in 17. */
const MIXES: readonly Mix[] = [RUNNING, ...ROUND, ...ROUND, ...ROUND, ...ROUND];

const WIDTH = 4;

export function queueWorkload(
  { dice, store }: Setting,
  mixes: readonly Mix[] = MIXES,
): Workload<QueueOperation> & { model: Model } {
  const model = new Model();
  return {
    model,
    refusals: [
      ...[
        "not_pending",
        "already_closed",
        "already_parked",
        "declared_pin_refused",
        "closed_elsewhere",
        "held",
      ],
      ...["done", "standing", "changed", "not_shown", "unknown_item", "out_of_sight", "decision_closed"],
    ],

    async nextBurst(index) {
      const mix = mixes[index % mixes.length] ?? [];
      const { escalations, leaseHolder } = model.stored;
      if (mix.includes("claim") && leaseHolder !== undefined && dice.chance(0.75)) {
        await store.ageLease();
        model.holders.clear();
      }
      const open = escalations.filter(({ status }) => status === "pending");
      const shown = open.filter(({ id }) => model.numberOf(id) !== undefined);
      const fitting = mix.includes("answer") && shown.length > 0 ? shown : open;
      // Now and then a closed one, so that a cascade that was cut short meets a second ruling.
      const id = dice.pick(dice.chance(0.1) ? escalations : fitting)?.id;
      const verbs: Mix = id === undefined && !mix.includes("claim") && !mix.includes("run") ? ["file"] : mix;
      const scene = { dice, model, queue: store.queue, id: id ?? "" };
      return Array.from({ length: WIDTH }, (_, place) =>
        VERBS[dice.pick(verbs)]({ ...scene, word: `b${index}p${place}` }),
      );
    },

    async check(events) {
      learn(model, events);
      const stored = await store.read();
      const violations = violationsIn({ model, events, stored });
      model.stored = stored;
      return violations;
    },
  };
}

function learn(model: Model, events: readonly Event<QueueOperation>[]): void {
  for (const { operation, output } of events) {
    if (output === undefined || (output.error !== undefined && output.results === undefined)) continue;
    for (const acknowledgement of operation.acknowledged?.(output) ?? []) model.accept(acknowledgement);
  }
  for (const { operation } of events) if (operation.releases) model.holders.delete(operation.releases);
}
