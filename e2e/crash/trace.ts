// Runs a command under strace, and reads back what it did to files.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { BIN_DIR, type Finished, type Sandbox } from "@watchbill/testkit";
import type { Command } from "./scenario.ts";

export const FAULTS = { SIGKILL: "signal=KILL", ENOSPC: "error=ENOSPC", EIO: "error=EIO" } as const;
export type Fault = keyof typeof FAULTS;

// Each kind has several system calls, and which of them exist depends on the processor.
const KINDS = {
  write: "p?writev?(64|2)?|ftruncate",
  sync: "f(data)?sync",
  rename: "rename(at2?)?",
  link: "link(at)?",
  unlink: "unlink(at)?|rmdir",
  mkdir: "mkdir(at)?",
  touch: "utimensat",
} as const;
type Kind = keyof typeof KINDS;

const TRACED = `/^(${Object.values(KINDS).join("|")})$`;
const STREAMS: Record<string, string> = { 1: "stdout", 2: "stderr" };
/** A waiting hook's empty marker. No two runs give it one name, so no fault can be aimed at it. */
const NAMED_FOR_A_PROCESS = /^fleet\/hooks\/.*\/calls\/./;

/** One system call on a file of the sandbox, or on `stdout` or `stderr`. */
export interface Step {
  kind: Kind;
  call: string;
  paths: string[];
  tookEffect: boolean;
  struck: boolean;
}

export type Traced = Finished & { steps: Step[] };

export interface Strike {
  fault: Fault;
  /** Those of an undisturbed run with the same seed. */
  steps: readonly Step[];
  index: number;
}

// Node also writes to its own event loop, a varying number of times. Strace leaves those calls out of its
// count if it is given the paths to watch, and only the shell that becomes strace knows the two streams'.
const WATCHING_STREAMS = 'exec strace -P "$(readlink /proc/$$/fd/1)" -P "$(readlink /proc/$$/fd/2)" "$@"';

function aim({ fault, steps, index }: Strike, root: string): string[] {
  const call = steps[index]?.call;
  const nth = steps.slice(0, index + 1).filter((step) => step.call === call).length;
  const watched = [...new Set(steps.flatMap(({ paths }) => paths))].flatMap((path) => [
    "-P",
    join(root, path),
  ]);
  return ["sh", "-c", WATCHING_STREAMS, "sh", ...watched, `--inject=${call}:${FAULTS[fault]}:when=${nth}`];
}

/**
 * Only the main thread is traced: it does all of a verb's file work, and strace counts per thread. Runs
 * with one seed give their temporary files the same names.
 */
export async function trace(box: Sandbox, command: Command, seed: number, strike?: Strike): Promise<Traced> {
  const log = join(box.root, "trace");
  const [program = "strace", ...aiming] = strike ? aim(strike, box.root) : [];
  const [binary = "", ...args] = command.argv;
  // With -D the command is our own child, so all of its runs are one reader to a ledger.
  const flags = [...aiming, "-D", "-o", log, "-y", "-s", "0", `--trace=${TRACED}`];
  const traced = [process.execPath, `--random-seed=${seed}`, resolve(BIN_DIR, binary), ...args];
  const child = box.start(program, [...flags, ...traced], { input: command.input ?? "" });
  if (command.stopAt) {
    child.printed(command.stopAt).then(
      () => child.killGroup("SIGTERM"),
      () => {},
    );
  }
  const finished = await child.finished;
  return { ...finished, json: undefined, steps: parseSteps(readFileSync(log, "utf8"), box.root) };
}

function parseSteps(log: string, root: string): Step[] {
  return log.split("\n").flatMap((line) => {
    const [, call = "", args = "", result = ""] = /^(\w+)\((.*)\) += (.*)$/.exec(line) ?? [];
    const paths = pathsIn(args, root);
    const struck = result === "?" || result.endsWith("(INJECTED)");
    return paths.length === 0 || paths.some((path) => NAMED_FOR_A_PROCESS.test(path))
      ? []
      : { kind: kindOf(call), call, paths, tookEffect: /^\d/.test(result), struck };
  });
}

function kindOf(call: string): Kind {
  return Object.entries(KINDS).find(([, names]) => new RegExp(`^(${names})$`).test(call))?.[0] as Kind;
}

function pathsIn(args: string, root: string): string[] {
  const stream = STREAMS[/^\d+/.exec(args)?.[0] ?? ""];
  if (stream) return [stream];
  return [...args.matchAll(/(?:^\d+<|")(\/[^">]*)/g)]
    .map(([, path = ""]) => path)
    .filter((path) => `${path}/`.startsWith(`${root}/`))
    .map((path) => path.slice(root.length + 1) || ".");
}

export function describeStep({ kind, paths }: Step): string {
  return `${kind} ${paths.at(-1)}`;
}

export function isPrint({ paths }: Step): boolean {
  return paths[0] === "stdout";
}
