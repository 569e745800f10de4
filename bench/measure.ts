import { spawnSync } from "node:child_process";
import type { Sandbox } from "@watchbill/testkit/sandbox";

/** One measured figure beside its baseline from the same run. */
export interface Figure {
  work: string;
  value: number;
  baseline: string;
  baselineValue: number;
  unit: string;
  /** The most that `value / baselineValue` may be. Without one, the figure is only reported. */
  limit: number | undefined;
}

/** What each file in `cases/` exports as `measure`. */
export type Case = (box: Sandbox) => Promise<Figure[]>;

/** One sample. It does its own set-up, and returns only the part that counts. */
export type Sample = () => number | Promise<number>;

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The medians of two samples taken in turn, so that a change in the machine's load falls on both. */
export async function alternate(work: Sample, baseline: Sample, rounds: number): Promise<[number, number]> {
  const values: number[] = [];
  const baselines: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    values.push(await work());
    baselines.push(await baseline());
  }
  // The first round only warms the caches.
  return [median(values.slice(1)), median(baselines.slice(1))];
}

export interface Call {
  input?: string;
  /** What a call that did its work prints. With it, stdout is a pipe, as it is for an agent. */
  prints?: RegExp;
  exitCode?: number;
}

/** Milliseconds from starting a command to its exit. A failure throws, since it would be fast. */
export function timeCommand(
  box: Sandbox,
  [program = "", ...args]: readonly string[],
  { input, prints, exitCode = 0 }: Call = {},
): number {
  const start = performance.now();
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd: box.project,
    env: box.env,
    input,
    stdio: [input === undefined ? "ignore" : "pipe", prints ? "pipe" : "ignore", "pipe"],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const elapsed = performance.now() - start;
  if (status !== exitCode || prints?.test(`${stdout}`) === false) {
    throw new Error(`${program} ${args[0]} failed: ${error ?? stderr}${stdout?.subarray(0, 1000) ?? ""}`);
  }
  return elapsed;
}

export async function timeAsync(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A figure whose baseline is Node starting and doing nothing. */
export async function againstNode(
  box: Sandbox,
  work: string,
  limit: number | undefined,
  sample: Sample,
  rounds: number = 41,
): Promise<Figure> {
  const [value, baselineValue] = await alternate(sample, () => timeCommand(box, ["node", "-e", "0"]), rounds);
  return { work, value, baseline: "node -e 0", baselineValue, unit: "ms", limit };
}
