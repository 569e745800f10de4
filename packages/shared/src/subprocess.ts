// Not execa: it takes as long to load as Node takes to start, and it cannot stop a whole process group.
import { spawn } from "node:child_process";
import { isDirectory } from "./files/paths.ts";
import { SECOND } from "./time.ts";

export interface RunOptions {
  cwd: string;
  timeout: number;
  env?: NodeJS.ProcessEnv;
  /** With none, its stdin stays open for as long as we live. */
  input?: string;
  /** Stops the program and everything that it started. */
  signal?: AbortSignal;
}

export interface Ran {
  stdout: string;
  /** Why it failed, in its own words where it gave any. Undefined on success. */
  failure?: string;
}

const GRACE = 2 * SECOND;

/** Runs a program to its end in a process group of its own, out of reach of the terminal's Ctrl-C. */
export function runProgram(program: string, args: readonly string[], options: RunOptions): Promise<Ran> {
  const { cwd, timeout, env, input, signal } = options;
  if (signal?.aborted) return Promise.resolve({ stdout: "", failure: "interrupted" });
  if (!isDirectory(cwd)) return Promise.resolve({ stdout: "", failure: `${cwd} is not a folder` });
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env, detached: true });
    const output = { stdout: "", stderr: "" };
    const timers = [setTimeout(() => stop(`timed out after ${timeout / SECOND} s`), timeout)];
    let stopped: string | undefined;

    const interrupt = (): void => stop("interrupted");
    function stop(reason: string): void {
      stopped = reason;
      signalGroup(child.pid, "SIGTERM");
      timers.push(setTimeout(() => signalGroup(child.pid, "SIGKILL"), GRACE));
    }
    function finish(fault: string | undefined): void {
      for (const timer of timers) clearTimeout(timer);
      signal?.removeEventListener("abort", interrupt);
      if (stopped !== undefined) signalGroup(child.pid, "SIGKILL");
      resolve({ stdout: output.stdout, failure: fault && (stopped ?? (output.stderr.trim() || fault)) });
    }

    signal?.addEventListener("abort", interrupt);
    child.on("error", (error) => finish(`cannot start ${program}: ${error.message}`));
    child.on("exit", (status, fatal) => {
      const end = (): void => finish(status === 0 ? undefined : (fatal ?? `exit code ${status}`));
      child.on("close", end);
      // Something left running in the background may hold the output open for ever.
      timers.push(setTimeout(() => setImmediate(end), GRACE));
    });
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        output[stream] += text;
      });
    }
    // A program may end without reading its input.
    child.stdin.on("error", () => {});
    if (input !== undefined) child.stdin.end(input);
  });
}

function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader !== undefined) process.kill(-leader, signal);
  } catch {
    // The whole group has ended.
  }
}
