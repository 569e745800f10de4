import type { Finished } from "@watchbill/testkit";
import type { Dice } from "./dice.ts";

export type Json = Finished["json"];

/** One call of a verb or of an MCP tool. */
export interface Operation {
  argv: string[];
  /** The `params` of a `tools/call`, for the MCP server that `argv` starts. */
  tool?: { name: string; arguments: object; _meta?: object };
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** It cannot share a process with others. */
  alone?: true;
  /** About how many steps it takes, which is the range for its fault. */
  steps: number;
}

export interface Fault {
  signal: "SIGKILL" | "SIGSTOP";
  /** Counted from 1. A process with fewer steps is not struck. */
  step: number;
}

export interface Planned<Op extends Operation = Operation> {
  operation: Op;
  /** A fresh `process`, or one that lives on. Default: `process`. */
  runner?: "process" | "worker" | "MCP server";
  fault?: Fault;
}

export type Result = Pick<Finished, "exitCode" | "stdout" | "stderr">;

export interface Event<Op extends Operation = Operation> extends Planned<Op> {
  result: Result;
  /** What it printed, parsed. That counts even if it was killed afterwards. */
  output: Json;
  /** The step at which the fault really struck. */
  struckAt?: string;
}

/** The chances that an operation is aimed at by a kill, gets a fresh process without one, and is stopped. */
export interface Rates {
  kill: number;
  fresh: number;
  stop: number;
}

export function command(line: string): string[] {
  return [...line.split(" "), "--json"];
}

export function plan<Op extends Operation>(dice: Dice, operation: Op, rates: Rates): Planned<Op> {
  const at = (position: number): number => 1 + Math.floor(position * operation.steps);
  if (dice.chance(rates.kill)) return { operation, fault: { signal: "SIGKILL", step: at(dice.roll()) } };
  const isFresh = dice.chance(rates.fresh) || operation.alone;
  if (!isFresh && operation.tool) return { operation, runner: "MCP server" };
  // A stop does most harm between the reading and the first write, so it leans towards the start.
  const stop = { signal: "SIGSTOP", step: at(dice.roll() ** 2) } as const;
  return {
    operation,
    runner: isFresh ? "process" : "worker",
    ...(dice.chance(rates.stop) && { fault: stop }),
  };
}

export function wasKilled({ fault, struckAt }: Event): boolean {
  return fault?.signal === "SIGKILL" && struckAt !== undefined;
}

export function nameOf({ argv, tool }: Operation): string {
  return tool?.name ?? `${argv[1]}${argv.includes("--change") ? " --change" : ""}`;
}
