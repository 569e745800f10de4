import { warn } from "@watchbill/shared/cli";
import type { LeaseBody } from "@watchbill/shared/schemas/lease";
import { SECOND } from "@watchbill/shared/time";
import type { Leases } from "@watchbill/storage";
import type { Claimant } from "../identity.ts";
import { keepLease, pause, TIME_TO_STOP } from "../keeping.ts";
import { runProcesses } from "../processes.ts";
import { LEASE_TTL } from "../staleness.ts";

/** Renews a run's lease until `finished`. If it is lost first, this stops the run and gives false. */
export async function keepWhileRunning(
  leases: Leases,
  holder: Claimant,
  body: LeaseBody,
  every: number,
  finished: Promise<unknown>,
): Promise<boolean> {
  const ended = new AbortController();
  void finished.finally(() => ended.abort());
  const loss = await keepLease(leases, holder, { every, signal: ended.signal, warn, outlastRelease: true });
  if (loss === undefined) return true;
  warn(`${loss}; stopping the command`);
  signalAll(body, "SIGTERM");
  const deadline = Date.now() + ((holder.ttl ?? LEASE_TTL) * TIME_TO_STOP) / 2;
  while (runProcesses(body).length > 0 && Date.now() < deadline) await pause(SECOND / 20);
  signalAll(body, "SIGKILL");
  return false;
}

function signalAll(body: LeaseBody, signal: NodeJS.Signals): void {
  for (const pid of runProcesses(body)) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended meanwhile.
    }
  }
}
