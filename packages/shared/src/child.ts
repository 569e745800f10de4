// For a verb that wraps someone else's command, and must look to its caller like that command. It
// captures no output, and would pay for loading execa on every call, so it spawns the command itself.
import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";

export const PASSED_ON: readonly NodeJS.Signals[] = [
  "SIGHUP",
  "SIGINT",
  "SIGQUIT",
  "SIGTERM",
  "SIGUSR1",
  "SIGUSR2",
  "SIGALRM",
];

/** From now on, these signals no longer end this process. They go to the child, unless it has them already. */
export function passSignalsTo(
  child: ChildProcess,
  hasAlready?: (signal: NodeJS.Signals) => Promise<boolean>,
): void {
  for (const signal of PASSED_ON) {
    process.on(signal, async () => {
      if (!(await hasAlready?.(signal))) child.kill(signal);
    });
  }
}

/** The child's exit code as a shell reports it: 128 plus the number of a fatal signal. */
export function exitCodeOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", (code, signal) => {
      resolve(signal === null ? (code ?? 0) : 128 + constants.signals[signal]);
    });
  });
}
