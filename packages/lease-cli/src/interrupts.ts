// Ctrl-C goes to the whole process group, the command included, and many programs take a second
// interrupt as an order to skip their clean-up. `kill -INT` to us alone must still be passed on, and Node
// does not say who sent a signal. So an idle process waits in our group: if it died too, the group was hit.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";

const FROM_THE_KEYBOARD: readonly NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];

/** Returns a test of whether the signal that we have just received has reached `pid` as well. */
export function witnessInterrupts(pid: number): (signal: NodeJS.Signals) => Promise<boolean> {
  let witness = startWitness();
  return async (signal) => {
    if (!FROM_THE_KEYBOARD.includes(signal)) return false;
    const { idler, fatalSignal } = witness;
    witness = startWitness();
    // A signal that was sent to it earlier ends it before the end of its input can.
    idler.stdin?.destroy();
    return (await fatalSignal) === signal && !leadsAGroup(pid);
  };
}

/** Its input closes when we end, so it never outlives us. */
function startWitness(): { idler: ChildProcess; fatalSignal: Promise<unknown> } {
  const idler = spawn("/bin/sh", ["-c", "ulimit -c 0; exec cat"], {
    stdio: ["pipe", "ignore", "ignore"],
    env: {},
  });
  const fatalSignal = once(idler, "exit").then(
    ([, signal]) => signal,
    () => null,
  );
  return { idler, fatalSignal };
}

/** Some commands, such as timeout(1), leave our group for one of their own. */
function leadsAGroup(pid: number): boolean {
  try {
    return process.kill(-pid, 0);
  } catch {
    return false;
  }
}
