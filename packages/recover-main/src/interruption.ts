import { gitEnvironment } from "@watchbill/shared/git/run";
import { type Ran, type RunOptions, runProgram } from "@watchbill/shared/subprocess";

/** From here on a signal stops the step under way, and never the cleaning up. */
export function catchSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const) {
    process.on(name, () => controller.abort(new Error(`stopped by ${name}`)));
  }
  return controller.signal;
}

// Our death closes this script's stdin, upon which it kills its process group.
const END_WITH_PARENT = `exec 3<&0 </dev/null
(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
sh -c "$1" 3<&-; status=$?; kill $!; exit $status`;

/** Runs a shell command that does not outlive us, even if we get SIGKILL. */
export function runWhileAlive(command: string, options: Omit<RunOptions, "env" | "input">): Promise<Ran> {
  return runProgram("sh", ["-c", END_WITH_PARENT, "sh", command], { ...options, env: gitEnvironment() });
}
