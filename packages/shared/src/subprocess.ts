// The one way to run a program for its output: execa, plus stopping whatever the program has started.
import { isDirectory } from "./files/paths.ts";
import { SECOND } from "./time.ts";

export interface RunOptions {
  cwd?: string;
  timeout: number;
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
  /** With none, its stdin stays open for as long as we live. */
  input?: string;
  /** Stops the program and everything that it started. */
  signal?: AbortSignal;
}

export interface Ran {
  stdout: string;
  stderr: string;
  /** Why it failed, in its own words where it gave any. Undefined on success. */
  failure?: string;
  /** Its exit code, `stopped` if we stopped it, or why it did not start, such as `ENOENT`. */
  status?: number | string;
}

const GRACE = 2 * SECOND;
const MAX_OUTPUT = 256 * 2 ** 20;

/** Runs a program to its end in a process group of its own, out of reach of the terminal's Ctrl-C. */
export async function runProgram(
  program: string,
  args: readonly string[],
  options: RunOptions,
): Promise<Ran> {
  const { execa } = await import("execa");
  const { timeout, signal, ...setting } = options;
  if (signal?.aborted) return notRun("interrupted");
  if (setting.cwd !== undefined && !isDirectory(setting.cwd)) return notRun(`${setting.cwd} is not a folder`);
  const child = execa(program, args, {
    ...setting,
    extendEnv: false,
    detached: true,
    reject: false,
    stripFinalNewline: false,
    maxBuffer: MAX_OUTPUT,
  });

  // execa's own timeout would stop a shell or git, and leave its command or hook running.
  let stopped: string | undefined;
  const stop = (reason: string): void => {
    stopped = reason;
    signalGroup(child.pid, "SIGTERM");
    timers.push(setTimeout(() => signalGroup(child.pid, "SIGKILL"), GRACE));
  };
  const interrupt = (): void => stop("interrupted");
  const timers = [setTimeout(() => stop(`timed out after ${timeout / SECOND} s`), timeout)];
  signal?.addEventListener("abort", interrupt);
  // Something left running in the background may hold the output open for ever.
  const stopReading = (): void => {
    child.stdout.destroy();
    child.stderr.destroy();
  };
  child.on("exit", () => timers.push(setTimeout(() => setImmediate(stopReading), GRACE)));

  const { stdout = "", stderr = "", failed, exitCode, code, signal: fatal, originalMessage } = await child;
  for (const timer of timers) clearTimeout(timer);
  signal?.removeEventListener("abort", interrupt);
  if (stopped !== undefined) signalGroup(child.pid, "SIGKILL");
  if (!failed) return { stdout, stderr, status: exitCode };
  if (stopped !== undefined) return { stdout, stderr, failure: stopped, status: "stopped" };
  const cause = originalMessage
    ? `cannot run ${program}: ${originalMessage}`
    : (fatal ?? `exit code ${exitCode}`);
  return { stdout, stderr, failure: stderr.trim() || cause, status: code ?? exitCode };
}

function notRun(failure: string): Ran {
  return { stdout: "", stderr: "", failure };
}

function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader !== undefined) process.kill(-leader, signal);
  } catch {
    // The whole group has ended.
  }
}
