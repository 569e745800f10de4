// A history is a series of bursts on one fresh machine, with every invariant checked after each.
import { mkdirSync } from "node:fs";
import { Sandbox } from "@watchbill/testkit";
import { Dice } from "./dice.ts";
import { ageLease, QUEUE, readFiles } from "./files.ts";
import { type Invariant, type Violation, violationsIn } from "./invariants.ts";
import { Model } from "./model.ts";
import { MIXES, type Mix, planBurst } from "./plan.ts";
import { type Event, runBurst } from "./scheduler.ts";

export interface Script {
  seed: string;
  bursts: number;
  /** Taken in turn. */
  mixes?: readonly Mix[];
  /** False takes the lock out of the binaries. */
  locks?: boolean;
  /** The one invariant to check. Default: all. */
  only?: Invariant;
}

export interface History {
  bursts: Event[][];
  model: Model;
  /** Those of the last burst: the first that has any ends the history. */
  violations: Violation[];
}

export async function runHistory({
  seed,
  bursts,
  mixes = MIXES,
  locks = true,
  only,
}: Script): Promise<History> {
  const box = new Sandbox();
  const dice = new Dice(seed);
  const model = new Model();
  const history: History = { bursts: [], model, violations: [] };
  try {
    mkdirSync(box.path(QUEUE), { recursive: true });
    for (let index = 0; index < bursts && history.violations.length === 0; index++) {
      const mix = mixes[index % mixes.length] ?? [];
      if (mix.includes("claim") && model.files.leaseHolder !== undefined && dice.chance(0.75)) {
        ageLease(box);
        model.holders.clear();
      }
      const events = await runBurst(box, planBurst(dice, model, mix, `b${index}`), locks);
      learn(model, events);
      const files = readFiles(box);
      history.violations = violationsIn({ model, events, files }).filter(
        ({ invariant }) => invariant === (only ?? invariant),
      );
      history.bursts.push(events);
      model.files = files;
    }
    return history;
  } finally {
    box.dispose();
  }
}

// Output counts even if the process was killed after printing it.
function learn(model: Model, events: readonly Event[]): void {
  for (const { operation, result } of events) {
    const output = result.stdout === "" ? undefined : result.json;
    if (output === undefined || (output.error !== undefined && output.results === undefined)) continue;
    for (const acknowledgement of operation.acknowledged?.(output) ?? []) model.accept(acknowledgement);
  }
  for (const { operation } of events) if (operation.releases) model.holders.delete(operation.releases);
}

/** The violations, and all that was run and printed in the last bursts before them. */
export function describeFailure({ bursts, violations }: History): string {
  const transcript = bursts
    .slice(-5)
    .flatMap((events) => [
      ...events.flatMap(({ operation, result }) => [
        `$ ${operation.argv.join(" ")}  [exit ${result.exitCode}]`,
        ...`${result.stderr}${result.stdout}`
          .split("\n")
          .flatMap((line) => (line ? `  ${line.slice(0, 300)}` : [])),
      ]),
      "",
    ]);
  return [...transcript, ...violations.map(({ invariant, detail }) => `${invariant}: ${detail}`)].join("\n");
}
