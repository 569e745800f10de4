import { setTimeout as delay } from "node:timers/promises";
import { passSignalsTo } from "@watchbill/shared/child";
import { lines, note, type Outcome, warn } from "@watchbill/shared/cli";
import { codeOf, EXIT, messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import { type Claim, claimLease } from "../claiming.ts";
import { spawnGated } from "../gated-command.ts";
import { RENEW_EVERY, releaseLease, renewLease } from "../holding.ts";
import { type Claimant, runVariableFor } from "../identity.ts";
import { witnessInterrupts } from "../interrupts.ts";
import { describeContention, describeHolder, describeTakeover } from "../messages.ts";
import { LEASE_TTL, type Lease } from "../staleness.ts";

interface Flags {
  name: string;
  renewEvery?: number;
}

export async function run({ name, renewEvery = RENEW_EVERY }: Flags, argv: string[]): Promise<Outcome> {
  checkName("the lease name", name);
  if (renewEvery === 0 || renewEvery > LEASE_TTL / 2) {
    throw new UsageError("--renew-every must be above 0s and at most 1h");
  }
  const command = await spawnGated(argv);
  // Pids repeat across containers and reboots, and the slug alone decides who the owner is.
  const slug = `${name}-run-${command.pid}-${Math.random().toString(36).slice(2, 8)}`;
  const holder: Claimant = { name, slug, pid: command.pid, runnerPid: process.pid };
  try {
    const leases = runVariableFor(holder);
    const claim = await claimOrExplain(holder);
    if (claim.displaced) warn(describeTakeover(claim.displaced, slug, claim.acquired, Date.now()));
    if (!claim.acquired) return standDown(claim.holder);
    passSignalsTo(command.child, witnessInterrupts(command.pid));
    command.open(leases);
  } finally {
    command.cancelUnlessOpen();
  }

  const ended = new AbortController();
  const keeping = keep(holder, renewEvery, ended.signal).then((rival) => {
    if (rival === undefined) return false;
    warn(`lease ${name} is now held by ${describeHolder(rival, Date.now())}; stopping the command`);
    command.child.kill("SIGTERM");
    return true;
  });
  const exitCode = await command.exitCode;
  ended.abort();
  if (await keeping) return { exitCode: EXIT.held };
  await releaseLease(holder).catch((error: unknown) => {
    warn(`cannot release the lease ${name}, which the next run will take over: ${messageOf(error)}`);
  });
  return { exitCode };
}

function claimOrExplain(holder: Claimant): Promise<Claim> {
  return claimLease(holder).catch((cause: unknown) => {
    const message = `cannot take the lease ${holder.name}, so the command did not start: ${messageOf(cause)}`;
    throw new WatchbillError(codeOf(cause) ?? "failed", message, { cause });
  });
}

/** This is the lease doing its job, so a timer's log must not call it an error. */
function standDown(rival: Lease): Outcome {
  const message = `${describeContention(rival, Date.now())} — standing down`;
  note(message);
  return { output: lines([], { error: message, code: "held" }), exitCode: EXIT.held };
}

/** Renews the lease until `signal` aborts, or until a rival has it, whose lease is then returned. */
async function keep(holder: Claimant, interval: number, signal: AbortSignal): Promise<Lease | undefined> {
  let lastTrouble: string | undefined;
  while (await delay(interval, true, { signal }).catch(() => false)) {
    let trouble: string | undefined;
    try {
      const { result, lease } = await renewLease(holder);
      if (result === "refused" && lease.body !== undefined) return lease;
      if (result !== "applied") trouble = "it has been released or damaged";
    } catch (error) {
      trouble = messageOf(error);
    }
    if (trouble && trouble !== lastTrouble) warn(`cannot renew the lease ${holder.name}: ${trouble}`);
    lastTrouble = trouble;
  }
  return undefined;
}
