// A history is a series of bursts on one fresh machine, with every invariant checked after each.
import { Sandbox } from "@watchbill/testkit";
import { Dice } from "./dice.ts";
import { type Event, nameOf, type Operation, plan, type Rates, wasKilled } from "./operation.ts";
import { Scheduler } from "./scheduler.ts";
import { type Database, databaseStore, fileStore, type Store } from "./store.ts";
import type { Workers } from "./workers.ts";

export interface Violation {
  invariant: string;
  detail: string;
}

export interface Setting {
  box: Sandbox;
  dice: Dice;
  store: Store;
}

/** What races in a history, and how that is judged. */
export interface Workload<Op extends Operation> {
  /** The codes that a caller may get for losing a race. Any other, such as a lock timing out, is a fault. */
  refusals: readonly string[];
  nextBurst: (index: number) => Op[] | Promise<Op[]>;
  /** Undisturbed bursts that end the history. */
  lastBursts?: () => Iterable<Op[]>;
  check: (events: readonly Event<Op>[]) => Violation[] | Promise<Violation[]>;
}

export interface Script {
  seed: string;
  bursts: number;
  rates: Rates;
  workers?: Workers;
  /** In place of files. */
  database?: Database;
  /** The one invariant to check. Default: all. */
  only?: string;
}

export interface History<Load = unknown> {
  workload: Load;
  bursts: Event[][];
  /** Those of the last burst: the first that has any ends the history. */
  violations: Violation[];
}

export async function runHistory<Op extends Operation, Load>(
  begin: (setting: Setting) => Load & Workload<Op>,
  { seed, bursts, rates, workers, database, only }: Script,
): Promise<History<Load>> {
  const box = new Sandbox();
  try {
    const dice = new Dice(seed);
    const workload = begin({ box, dice, store: database ? databaseStore(box, database) : fileStore(box) });
    const scheduler = new Scheduler(box, workers);
    const history: History<Load> = { workload, bursts: [], violations: [] };
    const holds = async (operations: Op[], chances: Rates): Promise<boolean> => {
      const events = await scheduler.run(operations.map((operation) => plan(dice, operation, chances)));
      const found = [...(await workload.check(events)), ...failuresIn(events, workload.refusals)];
      history.bursts.push(events);
      history.violations = found.filter(({ invariant }) => invariant === (only ?? invariant));
      return history.violations.length === 0;
    };
    for (let index = 0; index < bursts; index++) {
      if (!(await holds(await workload.nextBurst(index), rates))) return history;
    }
    for (const operations of workload.lastBursts?.() ?? []) {
      if (!(await holds(operations, { ...rates, kill: 0, stop: 0 }))) break;
    }
    return history;
  } finally {
    box.dispose();
  }
}

function failuresIn(events: readonly Event[], refusals: readonly string[]): Violation[] {
  return events.flatMap((event) => {
    const { operation, result, output = {} } = event;
    const parts = [output, ...(output.results ?? []), ...(output.ask_back ?? [])];
    const codes: string[] = parts.flatMap(({ code, error }) => code ?? (error ? "failed" : []));
    // `wait` exits 1 for a question that was dismissed.
    const isSilent = result.exitCode !== 0 && codes.length === 0 && output.status !== "dismissed";
    const hasFailed =
      /cannot|fault|skipped|left out/.test(result.stderr.replace(/^error: .*/gm, "")) ||
      codes.some((code) => !refusals.includes(code)) ||
      (isSilent && !wasKilled(event));
    return hasFailed ? { invariant: "no failure but a refusal", detail: `${nameOf(operation)} failed` } : [];
  });
}

/** The violations, the last bursts, and whatever else mentions the records that they name. */
export function describeFailure({ bursts, violations }: History): string {
  const verdicts = violations.map(({ invariant, detail }) => `${invariant}: ${detail}`);
  const ids = verdicts.join().match(/\besc-\w+-\d+\b/g) ?? [];
  const mention = new RegExp(`\\b(${ids.join("|") || "$^"})\\b`);
  const transcript = bursts.flatMap((events, index) =>
    events.flatMap(({ operation, runner = "process", result }) => {
      const call = JSON.stringify([operation.env, operation.tool]);
      const heading = `${index}$ ${operation.argv.join(" ")} ${call} [${runner}, exit ${result.exitCode}]`;
      const said = `${result.stderr.replace(/^#[a-z].*/gm, "")}${result.stdout}`;
      if (index < bursts.length - 2 && !mention.test(heading + said)) return [];
      return [heading, ...said.split("\n").flatMap((line) => (line ? `  ${line.slice(0, 400)}` : []))];
    }),
  );
  return [...transcript, ...verdicts].join("\n");
}
