// Runs a burst of processes at once. One that has stopped stays stopped until no other can move, so its
// rivals always get their whole turn in the gap, however slow or busy the machine is.
import { fileURLToPath } from "node:url";
import type { Child, Finished, Sandbox } from "@watchbill/testkit";
import type { Operation } from "./operations.ts";

export interface Fault {
  signal: "SIGKILL" | "SIGSTOP";
  /** Counted from 1. A process with fewer steps is not struck. */
  step: number;
}

export interface Planned {
  operation: Operation;
  fault?: Fault;
}

export interface Event extends Planned {
  result: Finished;
  /** The step at which the fault really struck. */
  struckAt?: string;
}

export function launch(box: Sandbox, { operation, fault }: Planned, locks: boolean = true): Child {
  const [program = "", ...args] = operation.argv;
  const preloads = (locks ? ["faults.cjs"] : ["no-locks.cjs", "faults.cjs"])
    .map((file) => `--require ${JSON.stringify(fileURLToPath(new URL(file, import.meta.url)))}`)
    .join(" ");
  const env = { NODE_OPTIONS: preloads, HISTORY_FAULT: fault && `${fault.signal}@${fault.step}` };
  return box.start(program, args, { env, input: "" });
}

export function runBurst(box: Sandbox, burst: readonly Planned[], locks: boolean): Promise<Event[]> {
  const started = burst.map((planned) => ({ planned, child: launch(box, planned, locks) }));
  // Repeated, because a process announces its stop just before it stops.
  const timer = setInterval(() => resumeIfStalled(started.map(({ child }) => child)), 5);
  const events = started.map(async ({ planned, child }) => {
    const result = await child.finished;
    return { ...planned, result, struckAt: /^#SIG\w+ (\w+)/m.exec(result.stderr)?.[1] };
  });
  return Promise.all(events).finally(() => clearInterval(timer));
}

function resumeIfStalled(children: readonly Child[]): void {
  const live = children.filter(({ running }) => running);
  if (live.some((child) => stateOf(child) === "#running")) return;
  live.find((child) => stateOf(child) === "#SIGSTOP")?.kill("SIGCONT");
}

function stateOf({ stderr }: Child): string {
  return stderr.match(/^#(?:SIGSTOP|waiting|running)/gm)?.at(-1) ?? "#running";
}
